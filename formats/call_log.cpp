#include "formats/call_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <utility>

#include "base/text.hpp"
#include "base/usage_error.hpp"

namespace ksweep {
namespace {

constexpr std::string_view no_case = "there is no case for ";

// What `uniq -c` has put before the line.
uint64_t leading_count(std::string_view line) {
  constexpr size_t most_digits = 12;
  const size_t digits = line.find_first_not_of("0123456789");
  const bool is_count = digits > 0 && digits <= most_digits && (line[digits] == ' ' || line[digits] == '\t');
  return is_count ? parse_integer(line.substr(0, digits)) : 1;
}

}  // namespace

void refuse_call(std::string_view what) { throw UsageError(fmt::format("{}{:.80}", no_case, what)); }

std::vector<std::string> command_words(std::string_view rest) {
  size_t end = std::min(rest.size(), rest.find_first_of(">|&;"));
  if (rest.substr(0, end + 1).ends_with(" 2>") || rest.substr(0, end + 1).ends_with(" 1>")) --end;
  auto words = shell_words(rest.substr(0, end));
  if (!words.empty() && words[0] == ".exe") words.erase(words.begin());
  return words;
}

bool CallLog::take(std::string_view line, const std::string& place, std::span<const LogFormat> formats) {
  if (const auto seen = by_line_.find(line); seen != by_line_.end()) {
    seen->second.entry->call.count += seen->second.count;
    return true;
  }
  for (const LogFormat& format : formats) {
    size_t at = line.find(format.marker);
    if (at == std::string_view::npos) continue;
    // The program's folder may have its name too.
    at = line.substr(0, line.find(' ', at)).rfind(format.marker);
    const auto read = [&] { return format.read(line, line.substr(at + format.marker.size())); };
    by_line_.emplace(line, add(place, read, leading_count(line)));
    return true;
  }
  return false;
}

CallLog::Repeat CallLog::add(const std::string& place, const std::function<LoggedCall()>& read, uint64_t times) {
  LoggedCall call;
  try {
    call = read();
  } catch (const UsageError& error) {
    call.text = error.what();
  }
  const uint64_t count = std::exchange(call.count, 0) * times;
  auto known = by_text_.find(call.text);
  if (known == by_text_.end()) {
    Entry& entry = entries_.emplace_back(Entry{std::move(call), place});
    known = by_text_.emplace(entry.call.text, &entry).first;
  }
  known->second->call.count += count;
  return {known->second, count};
}

bool CallLog::has_cases() const {
  return std::ranges::any_of(entries_, [](const Entry& entry) { return entry.call.function != nullptr; });
}

void CallLog::for_each_case(const std::function<void(WalkText&)>& take) const {
  for (const auto& [call, place] : entries_) {
    if (call.function == nullptr) continue;
    auto words = shell_words(call.text);
    if (call.function->find("calls")) words.insert(words.end(), {"--calls", fmt::to_string(call.count)});
    auto walk = parse_case_words(words, place);
    take(walk);
  }
}

UnreplayedCalls CallLog::unreplayed() const {
  UnreplayedCalls calls;
  for (const auto& [call, place] : entries_) {
    if (call.function != nullptr || !call.text.starts_with(no_case)) continue;
    calls.counts[call.text.substr(no_case.size())] += call.count;
    calls.time_share = 1;  // a log has no times
  }
  return calls;
}

void CallLog::report_omissions() const {
  constexpr size_t most_causes = 40;
  size_t causes = 0;
  uint64_t unnamed = 0;
  for (const auto& [call, place] : entries_) {
    if (call.function != nullptr) continue;
    if (++causes > most_causes) {
      unnamed += call.count;
    } else {
      std::cerr << fmt::format("ksweep: {}: left out {}, since {}\n", place, counted(call.count, "call"), call.text);
    }
  }
  if (unnamed > 0) std::cerr << fmt::format("ksweep: left out {} for other causes\n", counted(unnamed, "more call"));
}

}  // namespace ksweep

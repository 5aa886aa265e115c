#include "formats/case_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <iostream>
#include <memory>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "formats/text_file.hpp"
#include "formats/unreplayed_note.hpp"

namespace ksweep {
namespace {

bool is_ignored(std::string_view line) {
  return std::ranges::any_of(Registered<IgnoredLines>::all(),
                             [&](const auto& ignored) { return ignored.matches(line); });
}

void check_format(std::string_view line, const std::string& place) {
  if (!line.starts_with(calls_heading)) return;
  const auto format = split(line.substr(calls_heading.size()), ' ')[0];
  if (format == fmt::to_string(calls_format)) return;
  throw UsageError(place, fmt::format("the file has format {}, and this ksweep reads format {}", format, calls_format));
}

// Keeps the text, and parses each line only when it is asked for.
class CaseFile {
 public:
  explicit CaseFile(const std::string& path)
      : name_(path == "-" ? "standard input" : path), text_(read_text_file(path)) {
    const auto& logs = Registered<LogFormat>::all();
    for (size_t start = 0, number = 1; start < text_.size();) {
      const Line line = next_line(start, number);
      if (line.text.starts_with('#')) {
        check_format(line.text, place_of(line));
        read_unreplayed_note(line.text, place_of(line), unreplayed_);
      }
      if (line.text.empty() || line.text.starts_with('#') || is_ignored(line.text)) continue;
      if (is_case(line) || !log_.take(line.text, place_of(line), logs)) lines_.push_back(line);
    }
    if (!log_.is_empty()) skip_other_lines();
    log_.report_omissions();
    unreplayed_.add(log_.unreplayed());
    if (lines_.empty() && !log_.has_cases()) throw UsageError(name_, "there are no cases");
    if (log_.is_empty() && std::ranges::none_of(lines_, [](const Line& line) { return line.text.starts_with('-'); })) {
      std::vector<std::string> markers{"--function"};
      for (const LogFormat& log : logs) markers.emplace_back(log.marker);
      throw UsageError(place_of(lines_[0]), fmt::format("expected an option, but found '{:.40}'; no line has {}",
                                                        lines_[0].text, prose_list(markers, "or")));
    }
  }

  const UnreplayedCalls& unreplayed() const { return unreplayed_; }

  void for_each_case(const std::function<void(WalkText&)>& take) const {
    for (const Line& line : lines_) {
      const auto place = place_of(line);
      std::vector<std::string> words;
      try {
        words = shell_words(line.text);
      } catch (const UsageError& error) {
        throw UsageError(place, error.what());
      }
      auto walk = parse_case_words(words, place);
      if (walk.functions.empty()) throw UsageError(place, "the case has no --function");
      take(walk);
    }
    log_.for_each_case(take);
  }

 private:
  struct Line {
    std::string_view text;
    size_t number;
  };

  static bool is_case(const Line& line) {
    return line.text.starts_with("--") && line.text.find("--function") != std::string_view::npos;
  }
  std::string place_of(const Line& line) const { return fmt::format("{}:{}", name_, line.number); }

  // As in a shell, a line that ends with a backslash goes on in the next.
  Line next_line(size_t& start, size_t& number) {
    const size_t first = start;
    Line line{{}, number};
    for (bool goes_on = true; goes_on; ++number) {
      const size_t end = std::min(text_.size(), text_.find('\n', start));
      const auto part = trim(std::string_view(text_).substr(start, end - start));
      goes_on = end < text_.size() && part.ends_with('\\') && !part.starts_with('#');
      if (goes_on) text_[text_.rfind('\\', end)] = ' ';
      start = end + 1;
    }
    line.text = trim(std::string_view(text_).substr(first, start - first));
    return line;
  }

  void skip_other_lines() {
    const auto first = std::ranges::find_if_not(lines_, is_case);
    if (first == lines_.end()) return;
    const auto place = place_of(*first);
    const size_t skipped = std::erase_if(lines_, std::not_fn(is_case));
    std::cerr << fmt::format("ksweep: {}: skipped {} with no bench command{}\n", place, counted(skipped, "line"),
                             skipped > 1 ? ", from this one on" : "");
  }

  std::string name_;
  std::string text_;
  std::deque<Line> lines_;
  CallLog log_;
  UnreplayedCalls unreplayed_;
};

}  // namespace

Suite read_case_lines(const std::string& path) {
  const auto file = std::make_shared<const CaseFile>(path);
  return {WalkText{.lines = [file](const auto& take) { file->for_each_case(take); }, .unreplayed = file->unreplayed()}};
}

}  // namespace ksweep

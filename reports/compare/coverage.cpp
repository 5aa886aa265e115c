#include "reports/compare/coverage.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "base/text.hpp"

namespace ksweep {
namespace {

// A new build may give up a few problems, but not a whole layout or transposition.
constexpr double large_fall = 0.25;
// Other settings or another device may well halve what a backend does.
constexpr double collapse = 0.9;

bool is_fall(uint64_t before, uint64_t lost, double share) {
  return lost > 0 && static_cast<double>(lost) >= share * static_cast<double>(before);
}

// "OpenBLAS" for "OpenBLAS 0.3.21", and "libmine" for "new/libmine.so.2".
std::string library_name(const BackendRecord& backend) {
  const auto file = std::filesystem::path(backend.library.substr(0, backend.library.find(' '))).filename().string();
  return file.substr(0, file.find_first_of(".;"));
}

// Without what differs between two builds of one thing: the label, the environment and the paths.
std::set<std::string_view> lasting_settings(std::string_view spec) {
  std::set<std::string_view> settings;
  const size_t colon = spec.find(':');
  if (colon == std::string_view::npos) return settings;
  for (const auto item : split(spec.substr(colon + 1), ',')) {
    if (item.find('=') == std::string_view::npos || item.starts_with("label=") || item.starts_with("env.")) continue;
    settings.insert(item.find('/') == std::string_view::npos ? item : item.substr(0, item.find('=')));
  }
  return settings;
}

// The words of a command that choose its cases.
std::vector<std::string> choice_of_cases(const std::vector<std::string>& command) {
  constexpr std::array<std::string_view, 8> others{"-b",     "--backend", "--out",      "-j",
                                                   "--jobs", "--timeout", "--baseline", "--write-baseline"};
  std::vector<std::string> words;
  for (size_t i = 0; i < command.size(); ++i) {
    const auto flag = command[i].substr(0, command[i].find('='));
    if (std::ranges::count(others, flag) == 0) {
      words.push_back(command[i]);
    } else if (flag == command[i]) {
      ++i;
    }
  }
  return words;
}

// Whether a case that one of them lacks was wanted of it. A sweep leaves out what a backend does not offer.
bool were_asked_alike(size_t earlier, size_t backend, const Summary& summary) {
  const auto words = choice_of_cases(summary.settings.origins[backend].command);
  const auto is_budget = [](const std::string& word) { return word.starts_with("--budget"); };
  return summary.end.errors.empty() && summary.run.shard.count == 1 && std::ranges::none_of(words, is_budget) &&
         words == choice_of_cases(summary.settings.origins[earlier].command);
}

bool has_lost(const FunctionSummary& function, size_t earlier, size_t backend, const Summary& summary) {
  const uint64_t before = function.backends[earlier].problems_run;
  const BackendTally& now = function.backends[backend];
  const uint64_t missing = before - std::min(before, now.problems_run);
  if (summary.settings.max_time_ratio && earlier == 0) return is_fall(before, missing, large_fall);

  const BackendRecord& left = summary.run.backends[earlier];
  const BackendRecord& right = summary.run.backends[backend];
  if (left.plugin.empty() || left.plugin != right.plugin || library_name(left) != library_name(right)) return false;
  const uint64_t declined = std::min(missing, now.problems_declined);
  const uint64_t wanted = were_asked_alike(earlier, backend, summary) ? missing : declined;
  if (left.device == right.device && lasting_settings(left.spec) == lasting_settings(right.spec))
    return is_fall(before, declined, large_fall) || is_fall(before, wanted, 1 - large_fall);
  return now.problems_run > 0 && is_fall(before, wanted, collapse);
}

}  // namespace

std::optional<size_t> coverage_lost_against(const FunctionSummary& function, size_t backend, const Summary& summary) {
  for (size_t earlier = 0; earlier < backend; ++earlier) {
    if (has_lost(function, earlier, backend, summary)) return earlier;
  }
  return std::nullopt;
}

bool lacks_times(const FunctionSummary& function, size_t backend, const Summary& summary) {
  const uint64_t before = function.backends[0].problems_timed;
  return summary.settings.max_time_ratio && backend > 0 &&
         is_fall(before, before - std::min(before, function.backends[backend].problems_timed), large_fall);
}

}  // namespace ksweep

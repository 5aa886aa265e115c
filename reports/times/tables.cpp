#include "reports/times/tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "reports/times/figures.hpp"

namespace ksweep {
namespace {

// Whether every case of the run sets the option to this value. Winners show all of theirs, since an option for which
// each chose the same value was still varied.
bool is_common_option(const Times& times, const std::string& name, const std::string& value) {
  return !times.are_winners && std::ranges::all_of(times.functions, [&](const auto& entry) {
    const auto seen = entry.second.options.find(name);
    return seen != entry.second.options.end() && !seen->second.varies && seen->second.first_value == value &&
           seen->second.cases == entry.second.cases;
  });
}

std::vector<std::string> options_where(const Times& times, const FunctionTimes& function, bool are_common) {
  std::vector<std::string> names;
  for (const auto& [name, seen] : function.options) {
    if (is_common_option(times, name, seen.first_value) == are_common) names.push_back(name);
  }
  std::ranges::stable_sort(names, {}, [&](const std::string& name) { return function.options.at(name).place; });
  return names;
}

// "Modelled times, with --M 4096 --K 4096"
std::string title_of(const Times& times) {
  const bool has_times = !times.extremes.empty();
  std::string title = has_times && times.are_all_modelled ? "Modelled times" : "Times";
  if (times.are_winners) title += " of the fastest choice for each problem";
  if (has_times && times.are_all_cold) title += ", from cold caches";
  const FunctionTimes& any = times.functions.begin()->second;
  std::vector<std::string> common;
  for (const auto& name : options_where(times, any, true))
    common.insert(common.end(), {"--" + name, any.options.at(name).first_value});
  return common.empty() ? title : fmt::format("{}, with {}", title, shell_line(common));
}

}  // namespace

std::vector<TimesSection> times_sections(const Summary& summary, const FitsWidth& fits) {
  const Times& times = summary.times;
  if (times.extremes.empty() && !(times.are_winners && !times.cases.empty())) return {};
  auto sections = times.cases.empty() ? range_sections(summary, fits) : case_sections(summary, fits);
  sections.at(0).caption = title_of(times);
  return sections;
}

std::vector<std::string> varied_options(const Times& times, const FunctionTimes& function) {
  return options_where(times, function, false);
}

std::string marked_time(const Times& times, double seconds, bool is_modelled, bool is_composed, bool is_throttled) {
  return fmt::format("{}{}{}{}", time_text(seconds, is_modelled ? modelled_digits : 3),
                     is_modelled && !times.are_all_modelled ? " (modelled)" : "", is_composed ? " (composed)" : "",
                     is_throttled ? " (throttled)" : "");
}

std::string ratio_heading(const Summary& summary, const FunctionSummary& function) {
  const auto has_ratio = [](const BackendTally& tally) { return tally.speed.count() > 0; };
  return function.reference && std::ranges::any_of(function.backends, has_ratio)
             ? "vs " + summary.label(*function.reference)
             : "";
}

}  // namespace ksweep

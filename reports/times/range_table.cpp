// The times of a long run: a row for each function and size, and the extremes.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "reports/times/figures.hpp"
#include "reports/times/tables.hpp"

namespace ksweep {
namespace {

constexpr size_t most_range_rows = 48;

using TimeRanges = std::map<std::pair<int, size_t>, TimeRange>;  // by size and backend

// Joins so many powers of two in each range. With none, all sizes share one.
TimeRanges joined_ranges(const FunctionTimes& function, int powers) {
  TimeRanges joined;
  for (const auto& [key, range] : function.ranges) {
    const int size = powers == 0 ? 0 : key.first < 0 ? -1 : (key.first + powers - 1) / powers;
    joined[{size, key.second}].add(range);
  }
  return joined;
}

// The narrowest ranges with which the table is short.
int powers_in_a_range(const Times& times) {
  for (const int powers : {1, 2, 4}) {
    size_t rows = 0;
    for (const auto& entry : times.functions) rows += joined_ranges(entry.second, powers).size();
    if (rows <= most_range_rows) return powers;
  }
  return 0;
}

// If there are too many for the table, those with the longest calls.
std::set<std::string_view> shown_functions(const Times& times, int powers) {
  std::multimap<double, std::pair<std::string_view, size_t>, std::greater<>> by_longest;
  for (const auto& [name, function] : times.functions) {
    double longest = 0;
    for (const auto& entry : function.ranges) longest = std::max(longest, entry.second.longest);
    if (!function.ranges.empty())
      by_longest.emplace(longest, std::pair(std::string_view(name), joined_ranges(function, powers).size()));
  }
  std::set<std::string_view> shown;
  size_t rows = 0;
  for (const auto& [longest, function] : by_longest) {
    rows += function.second;
    if (shown.empty() || rows <= most_range_rows) shown.insert(function.first);
  }
  return shown;
}

// Of all the backends' cases in that range.
std::string size_text(const TimeRanges& ranges, int size) {
  TimeRange all;
  for (const auto& [key, range] : ranges) {
    if (key.first == size) all.add(range);
  }
  const auto least = fmt::format("{:.0f}", all.least_size);
  const auto greatest = fmt::format("{:.0f}", all.greatest_size);
  return least == greatest ? least : least + "-" + greatest;
}

Phrase mean_ratio(const TimeRange& range) {
  if (range.ratios == 0) return {};
  const auto ratio = figure_text(std::exp(range.ratio_logarithms / static_cast<double>(range.ratios))) + "x";
  return range.unlike ? Phrase{fmt::format("{} ({})", ratio, name_of(*range.unlike)), Tone::faint} : Phrase{ratio};
}

// Adds the function's rows to the table that has the same columns, or to a new one.
void add_ranges(const Summary& summary, const FunctionSummary& function, int powers,
                std::vector<TimesSection>& sections) {
  const FunctionTimes& times = summary.times.functions.at(function.name);
  const std::string rate = times.is_compute_bound ? "best GFLOP/s" : times.has_bytes ? "best GB/s" : "";
  const std::string ratio = ratio_heading(summary, function);
  std::vector<Phrase> headings;
  for (const std::string& heading : std::vector<std::string>{"function", "size", summary.compares() ? "backend" : "",
                                                             "cases", "shortest", "mean", "longest", rate, ratio}) {
    if (!heading.empty()) headings.push_back({heading, Tone::strong});
  }
  const auto same = std::ranges::find_if(sections, [&](const TimesSection& section) {
    return std::ranges::equal(section.table[0], headings, {}, &Phrase::text, &Phrase::text);
  });
  Table& table = (same != sections.end() ? *same : sections.emplace_back(TimesSection{"", {headings}})).table;

  const TimeRanges ranges = joined_ranges(times, powers);
  for (const auto& [key, range] : ranges) {
    auto& row = table.emplace_back(std::vector<Phrase>{{function.name}, {size_text(ranges, key.first)}});
    if (summary.compares()) row.push_back({summary.label(key.second)});
    const int digits = range.is_modelled ? modelled_digits : 3;
    const double mean = std::exp(range.logarithms / static_cast<double>(range.cases));
    row.insert(row.end(), {{with_commas(range.cases)},
                           {time_text(range.shortest, digits)},
                           {marked_time(summary.times, mean, range.is_modelled, range.is_composed, range.is_throttled)},
                           {time_text(range.longest, digits)}});
    const double best = times.is_compute_bound ? range.most_operations_per_second : range.most_bytes_per_second;
    if (!rate.empty()) row.push_back({best > 0 ? figure_text(best / 1e9) : ""});
    if (!ratio.empty()) row.push_back(mean_ratio(range));
  }
}

Table with_functions_as_subheadings(const Table& wide) {
  Table table;
  for (size_t i = 0; i < wide.size(); ++i) {
    if (i > 0 && wide[i][0].text != wide[i - 1][0].text) table.push_back({{wide[i][0].text, Tone::strong}});
    table.emplace_back(wide[i])[0].text.clear();
  }
  return table;
}

std::string legend_of(const Summary& summary, const std::set<std::string_view>& shown) {
  std::vector<std::string> varied;
  size_t left_out = 0;
  for (const auto& [name, function] : summary.times.functions) {
    if (!shown.contains(name)) {
      left_out += function.ranges.empty() ? 0 : 1;
      continue;
    }
    for (const auto& option : varied_options(summary.times, function)) {
      if (std::ranges::count(varied, option) == 0) varied.push_back(option);
    }
  }
  std::string legend = "Size is the geometric mean of a case's dimensions. Means are geometric";
  legend += varied.empty() ? "." : fmt::format(", over cases that differ in {}.", prose_list(varied, "and"));
  if (summary.compares()) legend += " A ratio is of times, in the cases that both backends timed.";
  if (left_out > 0) legend += fmt::format(" Not shown: {} with shorter calls.", counted(left_out, "function"));
  return legend + " To see each case, use --verbose or --out times.csv.";
}

Table extremes_table(const Summary& summary) {
  Table table{{{"extreme", Tone::strong}, {"value", Tone::strong}, {"case", Tone::strong}}};
  for (const auto& entry : summary.times.extremes) {
    const size_t backend = entry.first;
    const BackendExtremes& extremes = entry.second;
    const auto add = [&](const std::string& name, const std::string& value, const std::string& text) {
      table.push_back({{summary.compares() ? summary.label(backend) + ": " + name : name}, {value}, {text}});
    };
    const auto add_both = [&](const std::optional<Extremes>& ends, const std::string& name, const auto& text_of) {
      if (!ends) return;
      add("lowest " + name, text_of(ends->least.value), ends->least.text);
      add("highest " + name, text_of(ends->greatest.value), ends->greatest.text);
    };
    const auto add_rate = [&](const std::optional<Extremes>& ends, const std::string& unit) {
      if (ends) add("best " + unit, figure_text(ends->greatest.value / 1e9), ends->greatest.text);
    };
    if (const auto& seconds = extremes.seconds) {
      add("shortest", time_text(seconds->least.value), seconds->least.text);
      add("longest", time_text(seconds->greatest.value), seconds->greatest.text);
    }
    add_rate(extremes.operations_per_second, "GFLOP/s");
    add_rate(extremes.bytes_per_second, "GB/s");
    add_both(extremes.ratio, "ratio", [](double ratio) { return figure_text(ratio) + "x"; });
    for (const auto& [place, ends] : extremes.metrics) {
      const auto& name = summary.run.backends[backend].metrics[place];
      if (!is_time_metric(name)) add_both(ends, name, [&](double value) { return metric_text(name, value); });
    }
  }
  return table;
}

}  // namespace

std::vector<TimesSection> range_sections(const Summary& summary, const FitsWidth& fits) {
  const int powers = powers_in_a_range(summary.times);
  const auto shown = shown_functions(summary.times, powers);
  std::vector<TimesSection> sections;
  for (const auto& function : summary.functions) {
    if (shown.contains(function.name)) add_ranges(summary, function, powers, sections);
  }
  for (auto& section : sections) {
    if (!fits(section.table)) section.table = with_functions_as_subheadings(section.table);
  }
  sections.push_back({legend_of(summary, shown)});
  sections.push_back({"", extremes_table(summary), 3});
  return sections;
}

}  // namespace ksweep

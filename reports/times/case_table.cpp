// The times of a short run: a row for each case.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "reports/times/figures.hpp"
#include "reports/times/tables.hpp"

namespace ksweep {
namespace {

// Functions that follow each other share a table if they have the same columns.
struct CaseColumns {
  std::vector<std::string> options;
  bool has_operations;
  bool has_bytes;
  std::string ratio;
  std::vector<std::string> metrics{};

  bool operator==(const CaseColumns&) const = default;
};

using TimedCases = std::vector<const TimedCase*>;
using TableRow = std::vector<Phrase>;

bool repeats_time(const std::string& metric, double value, const Timing& timing) {
  return metric_text(metric, value) == time_text(timing.seconds, modelled_digits);
}

// With several backends there is room for one rate: the one that limits the function.
CaseColumns columns_of(const Summary& summary, const FunctionSummary& function, const TimedCases& cases) {
  const FunctionTimes& times = summary.times.functions.at(function.name);
  CaseColumns columns{
      varied_options(summary.times, times), times.has_operations && (times.is_compute_bound || !summary.compares()),
      times.has_bytes && (!times.is_compute_bound || !summary.compares()), ratio_heading(summary, function)};
  std::set<std::pair<size_t, size_t>> used;  // by backend and place
  for (const auto* one : cases) {
    for (const auto& [backend, result] : one->results) {
      for (size_t i = 0; i < result.metrics.size(); ++i) {
        if (result.timing && !std::isnan(result.metrics[i]) &&
            !repeats_time(summary.run.backends[backend].metrics[i], result.metrics[i], *result.timing))
          used.emplace(backend, i);
      }
    }
  }
  for (const auto& [backend, place] : used) {
    const auto& name = summary.run.backends[backend].metrics[place];
    if (columns.metrics.size() < most_shown_metrics && std::ranges::count(columns.metrics, name) == 0)
      columns.metrics.push_back(name);
  }
  return columns;
}

Phrase ratio_cell(const SpeedRatio& speed) {
  if (speed.pace == Pace::within_noise && !speed.is_modelled) return {fmt::format("{:.2f}x (noise)", speed.ratio)};
  SpeedRatio unmarked = speed;
  unmarked.is_modelled = false;  // the times say so
  return speed.pace == Pace::within_noise ? Phrase{"equal"} : speed_phrase(unmarked);
}

void drop_empty_columns(Table& table) {
  for (size_t column = table[0].size(); column-- > 1;) {
    const auto is_filled = [&](const TableRow& row) { return column < row.size() && !row[column].text.empty(); };
    if (std::any_of(table.begin() + 1, table.end(), is_filled)) continue;
    for (auto& row : table) {
      if (column < row.size()) row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
    }
  }
}

void extend(TableRow& row, TableRow more) { std::ranges::move(more, std::back_inserter(row)); }

class CaseTable {
 public:
  enum class Backends { side_by_side, one_below_another };

  CaseTable(const Summary& summary, CaseColumns columns) : summary_(&summary), columns_(std::move(columns)) {}

  const CaseColumns& columns() const { return columns_; }
  void add(const TimedCases& cases) { cases_.insert(cases_.end(), cases.begin(), cases.end()); }

  // So many of the leading options go into subheadings, with the function. Without a number, the function has a column.
  Table laid_out(Backends backends, std::optional<size_t> in_subheadings = {}) const {
    const bool is_stacked = backends == Backends::one_below_another && summary_->compares();
    const size_t count = summary_->run.backends.size();
    const size_t first_option = in_subheadings.value_or(0);
    Table table{{{in_subheadings ? "" : "function"}}};
    for (size_t i = first_option; i < columns_.options.size(); ++i) table[0].push_back({columns_.options[i]});
    if (is_stacked) table[0].push_back({"backend"});
    for (size_t i = 0; i < (is_stacked ? 1 : count); ++i)
      extend(table[0], result_headings(is_stacked || count == 1 ? "time" : summary_->label(i)));
    for (auto& heading : table[0]) heading.tone = Tone::strong;

    std::string latest;
    for (const auto* one : cases_) {
      const auto subheading = in_subheadings ? case_start(*one, first_option) : "";
      if (std::exchange(latest, subheading) != subheading) table.push_back({{subheading, Tone::strong}});
      TableRow start{{in_subheadings ? "" : one->function}};
      for (size_t i = first_option; i < columns_.options.size(); ++i) {
        const auto* value = value_in(*one, columns_.options[i]);
        start.push_back(value != nullptr ? Phrase{*value} : Phrase{"default", Tone::faint});
      }
      if (!is_stacked) {
        for (size_t i = 0; i < count; ++i) extend(start, result_cells(*one, i));
        table.push_back(std::move(start));
        continue;
      }
      for (const auto& entry : one->results) {
        table.push_back(std::exchange(start, TableRow(start.size())));
        table.back().push_back({summary_->label(entry.first)});
        extend(table.back(), result_cells(*one, entry.first));
      }
    }
    drop_empty_columns(table);
    return table;
  }

 private:
  static const std::string* value_in(const TimedCase& one, const std::string& option) {
    const auto set = std::ranges::find(one.options, option, &NamedValue::name);
    return set != one.options.end() ? &set->value : nullptr;
  }

  std::string case_start(const TimedCase& one, size_t options) const {
    std::vector<std::string> words{one.function};
    for (const auto& name : std::span(columns_.options).first(options)) {
      if (const auto* value = value_in(one, name)) words.insert(words.end(), {"--" + name, *value});
    }
    return shell_line(words);
  }

  TableRow result_headings(const std::string& time) const {
    TableRow headings{{time}, {"GFLOP/s"}, {"GB/s"}};
    for (const auto& name : columns_.metrics) headings.push_back({metric_heading(name)});
    headings.push_back({columns_.ratio});
    return headings;
  }

  // One for each of result_headings.
  TableRow result_cells(const TimedCase& one, size_t backend) const {
    TableRow cells(result_headings("").size());
    const auto found = one.results.find(backend);
    if (found == one.results.end()) return cells;
    const TimedResult& result = found->second;
    if (!result.timing) {
      cells[0] = {std::string(name_of(result.status)), is_failure(result.status) ? Tone::bad : Tone::caution};
      return cells;
    }
    const Timing& timing = *result.timing;
    const auto rate = [&](bool is_shown, double work) {
      return Phrase{is_shown && work > 0 ? figure_text(work / timing.seconds / 1e9) : ""};
    };
    cells = {{marked_time(summary_->times, timing.seconds, timing.clock == Clock::modelled, result.is_composed,
                          timing.clock_share < 1)},
             rate(columns_.has_operations, timing.operations),
             rate(columns_.has_bytes, timing.bytes)};
    const auto& names = summary_->run.backends[backend].metrics;
    for (const auto& name : columns_.metrics) {
      const auto place = static_cast<size_t>(std::ranges::find(names, name) - names.begin());
      cells.push_back({place < result.metrics.size() ? metric_text(name, result.metrics[place]) : ""});
    }
    cells.push_back(result.speed ? ratio_cell(*result.speed) : Phrase{});
    return cells;
  }

  const Summary* summary_;
  CaseColumns columns_;
  TimedCases cases_;
};

Table fitting_layout(const CaseTable& table, const FitsWidth& fits) {
  Table rows = table.laid_out(CaseTable::Backends::side_by_side);
  if (!fits(rows)) rows = table.laid_out(CaseTable::Backends::one_below_another);
  for (size_t options = 0; options <= table.columns().options.size() && !fits(rows); ++options)
    rows = table.laid_out(CaseTable::Backends::one_below_another, options);
  return rows;
}

}  // namespace

std::vector<TimesSection> case_sections(const Summary& summary, const FitsWidth& fits) {
  std::map<std::string_view, TimedCases> by_function;
  for (const auto& one : summary.times.cases) by_function[one.function].push_back(&one);
  std::vector<CaseTable> tables;
  for (const auto& function : summary.functions) {
    TimedCases& cases = by_function[function.name];
    if (cases.empty()) continue;
    std::ranges::sort(cases, {},
                      [](const TimedCase* one) { return std::pair(one->index, one->results.begin()->first); });
    CaseColumns columns = columns_of(summary, function, cases);
    if (tables.empty() || tables.back().columns() != columns) tables.emplace_back(summary, std::move(columns));
    tables.back().add(cases);
  }
  std::vector<TimesSection> sections;
  for (const auto& table : tables) sections.push_back({"", fitting_layout(table, fits)});
  return sections;
}

}  // namespace ksweep

#include "reports/function_counts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "reports/compare/summary.hpp"

namespace ksweep {
namespace {

constexpr std::string_view composed_kind = "composed";
constexpr size_t most_functions = 24;

Tone tone_of(Status status) {
  if (status == Status::pass) return Tone::good;
  return is_failure(status) ? Tone::bad : Tone::caution;
}

// The rows that stand for several functions.
constexpr std::array<std::string_view, 5> function_kinds{"failing", "passing", "unchecked", "estimated", "idle"};

size_t kind_of_function(const Totals& totals) {
  if (totals.failures() > 0) return 0;
  if (has_checked_values(totals)) return 1;
  if (totals[Status::unchecked] > 0) return 2;
  return totals.executed() > 0 ? 3 : 4;
}

}  // namespace

void FunctionCounts::add(std::string_view name, uint64_t index, const Outcome& outcome) {
  auto function = functions_.find(name);
  if (function == functions_.end()) function = functions_.emplace(name, Row{}).first;
  Row& row = function->second;
  row.first_index = std::min(row.first_index, index);
  row.totals.add(outcome.status);
  totals_.add(outcome.status);

  const auto count_reason = [&](std::string_view kind, const std::string& reason) {
    constexpr size_t most_kept = 256;
    auto& reasons = reasons_[kind];
    if (reasons.size() < most_kept || reasons.contains(reason)) ++reasons[reason];
  };
  if (!is_executed(outcome.status) || (outcome.status == Status::unchecked && !outcome.reason.empty()))
    count_reason(name_of(outcome.status), outcome.reason);
  if (outcome.composed.empty()) return;
  count_reason(composed_kind, outcome.composed);
  ++row.composed;
  ++composed_;
}

bool FunctionCounts::has_many_failing() const {
  return std::ranges::count_if(functions_, [](const auto& row) { return row.second.totals.failures() > 0; }) >
         static_cast<ptrdiff_t>(most_functions);
}

std::vector<FunctionCounts::NamedRow> FunctionCounts::rows(bool is_whole) const {
  std::vector<NamedRow> all(functions_.begin(), functions_.end());
  std::ranges::stable_sort(all, {}, [](const NamedRow& row) { return row.second.first_index; });
  if (is_whole || all.size() <= most_functions) return all;

  const bool names_failing = !has_many_failing();
  std::vector<NamedRow> shown;
  std::array<std::pair<size_t, Row>, function_kinds.size()> sums{};
  for (const auto& [name, row] : all) {
    if (row.totals.failures() > 0 && names_failing) {
      shown.emplace_back(name, row);
      continue;
    }
    auto& [count, sum] = sums.at(kind_of_function(row.totals));
    ++count;
    sum.totals.add(row.totals);
    sum.composed += row.composed;
  }
  for (size_t i = 0; i < sums.size(); ++i) {
    const auto& [count, sum] = sums.at(i);
    if (count == 0) continue;
    shown.emplace_back(function_kinds.at(i) == "idle"
                           ? counted(count, "function") + " not run"
                           : counted(count, fmt::format("{} function", function_kinds.at(i))),
                       sum);
  }
  return shown;
}

void FunctionCounts::print(Terminal& terminal, const std::string& label, bool is_whole) const {
  if (functions_.empty()) return;
  const auto shown = rows(is_whole);
  Terminal::Rows table{{{label, Tone::strong}}};
  for (const auto& row : shown) table.push_back({{row.first}});
  const auto add_column = [&](std::string_view heading, Tone tone, const auto& count_of) {
    table[0].push_back({std::string(heading), Tone::strong});
    for (size_t i = 0; i < shown.size(); ++i) {
      const uint64_t count = count_of(shown[i].second);
      table[i + 1].push_back({count > 0 ? with_commas(count) : "", tone});
    }
  };
  for (size_t i = 0; i < status_names.size(); ++i) {
    const auto status = static_cast<Status>(i);
    if (totals_[status] > 0)
      add_column(name_of(status), tone_of(status), [&](const Row& row) { return row.totals[status]; });
  }
  // The sums of many failing functions leave no room for it, and the verdict gives the count.
  if (composed_ > 0 && (is_whole || !has_many_failing()))
    add_column("(composed)", Tone::faint, [](const Row& row) { return row.composed; });
  terminal.print_line("");
  terminal.print_table(table);
  print_reasons(terminal, is_whole);
}

void FunctionCounts::print_reasons(Terminal& terminal, bool is_whole) const {
  constexpr size_t most_shown = 3;
  const auto print_one = [&](const std::string& text) {
    terminal.print_line("  " + terminal.paint(Tone::faint, text));
  };
  for (const auto& [kind, reasons] : reasons_) {
    std::vector<std::pair<std::string, uint64_t>> commonest(reasons.begin(), reasons.end());
    std::ranges::stable_sort(commonest, std::greater{}, &std::pair<std::string, uint64_t>::second);
    if (!is_whole) commonest.resize(std::min(commonest.size(), most_shown));
    const auto status = status_named(kind);
    uint64_t rest = status ? totals_[*status] : composed_;
    if (!is_whole && has_many_failing()) {
      const auto& [reason, count] = commonest[0];
      if (status) print_one(fmt::format("{} of {} {}: {}", with_commas(count), with_commas(rest), kind, reason));
      continue;
    }
    for (const auto& [reason, count] : commonest) {
      print_one(fmt::format("{} {}: {}", with_commas(count), kind, reason));
      rest -= count;
    }
    if (rest > 0) print_one(fmt::format("{} more {}", with_commas(rest), kind));
  }
}

}  // namespace ksweep

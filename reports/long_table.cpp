#include "reports/long_table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>

#include "base/text.hpp"

namespace ksweep {
namespace {

// Keeps the heaviest rows, but none whose weight is negative. Returns the others.
Table cut_rows(Table& table, size_t most_rows, const std::vector<double>& weights) {
  std::vector<size_t> order(weights.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](size_t row) { return weights[row]; });
  std::vector<bool> is_kept(weights.size());
  for (size_t i = 0; i < most_rows; ++i) is_kept[order[i]] = weights[order[i]] >= 0;
  Table kept{table[0]};
  Table rest;
  for (size_t i = 0; i < weights.size(); ++i) (is_kept[i] ? kept : rest).push_back(std::move(table[i + 1]));
  table = std::move(kept);
  return rest;
}

void add_count_row(Table& table, size_t functions, Phrase last_cell) {
  std::vector<Phrase> row(table[0].size());
  row.front() = {counted(functions, "more function"), Tone::faint};
  row.back() = std::move(last_cell);
  table.push_back(std::move(row));
}

// A function weighs as much as its heaviest backend.
template <class WeightOf>
Table heaviest_functions(Table table, const Summary& summary, size_t most_rows, WeightOf weight_of) {
  if (table.size() <= most_rows + 1) return table;
  std::map<std::string, double> by_name;
  for (const auto& function : summary.functions) {
    double& weight = by_name[function.name];
    for (const auto& tally : function.backends) weight = std::max(weight, weight_of(tally));
  }
  std::vector<double> weights;
  for (size_t i = 1; i < table.size(); ++i) weights.push_back(by_name[table[i][0].text]);
  const size_t left_out = cut_rows(table, most_rows, weights).size();
  add_count_row(table, left_out, {});
  return table;
}

}  // namespace

Table short_answers_table(const Summary& summary, size_t most_rows) {
  Table table = answers_table(summary);
  if (table.size() <= most_rows + 1) return table;
  std::vector<double> weights;
  for (size_t i = 1; i < table.size(); ++i) weights.push_back(table[i].back().tone == Tone::bad ? 1 : -1);

  // Cells that hold counts of their own are not added up, but described by their tone.
  std::map<std::pair<Tone, std::string>, size_t> kinds;
  for (const auto& row : cut_rows(table, most_rows, weights)) {
    const auto& [text, tone] = row.back();
    const bool is_general = tone != Tone::bad && (text[0] < '0' || text[0] > '9') &&
                            text.find(" ran ") == std::string::npos && text.find(" composed ") == std::string::npos;
    const char* otherwise = tone == Tone::bad       ? "wrong somewhere"
                            : tone == Tone::caution ? "partly not compared"
                            : tone == Tone::good    ? summary.compares() ? "agree where compared" : "no failure"
                            : summary.compares()    ? "not compared"
                                                    : "no value checked";
    ++kinds[{tone, is_general ? text : otherwise}];
  }
  for (const auto& [kind, count] : kinds) add_count_row(table, count, {kind.second, kind.first});
  return table;
}

Table short_accuracy_table(const Summary& summary, size_t most_rows) {
  return heaviest_functions(accuracy_table(summary), summary, most_rows,
                            [](const BackendTally& tally) { return tally.worst_error.value_or(0); });
}

Table short_speed_table(const Summary& summary, size_t most_rows) {
  return heaviest_functions(speed_table(summary), summary, most_rows, [](const BackendTally& tally) {
    return tally.speed.is_regression() ? std::numeric_limits<double>::infinity()
                                       : std::abs(std::log(tally.speed.overall().ratio));
  });
}

}  // namespace ksweep

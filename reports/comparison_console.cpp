#include "reports/comparison_console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "base/text.hpp"
#include "reports/long_table.hpp"
#include "reports/wording.hpp"

namespace ksweep {
namespace {

void print(Terminal& terminal, const Phrase& phrase, std::string_view indent = "") {
  terminal.print_line(std::string(indent) + terminal.paint(phrase.tone, phrase.text));
}

// With a row for each backend, for many backends and few functions.
Table turned(const Table& table) {
  Table rows(table[0].size());
  for (size_t i = 0; i < rows.size(); ++i) {
    for (const auto& row : table) rows[i].push_back(row[i]);
    rows[i][0].tone = Tone::plain;
  }
  for (auto& heading : rows[0]) heading.tone = Tone::strong;
  return rows;
}

// Where a backend is not simply slower, the mean hides its slowest cases. A regression has a sentence of its own.
void print_slowest(Terminal& terminal, const Summary& summary) {
  constexpr size_t most_shown = 8;
  size_t shown = 0;
  for (const auto& function : summary.functions) {
    for (size_t i = 0; i < function.backends.size(); ++i) {
      const SpeedTally& speed = function.backends[i].speed;
      const bool is_hidden = speed.count(Pace::slower) > 0 && speed.overall().pace != Pace::slower;
      if (!is_hidden || speed.is_regression() || shown++ >= most_shown) continue;
      const auto worst = speed.slowest().ratio > 0
                             ? fmt::format("; most, {:.2f}x, in {}", speed.slowest().ratio, speed.slowest().text)
                             : "";
      print(terminal,
            {fmt::format("{} is slower in {} of {} of {}{}", summary.label(i), with_commas(speed.count(Pace::slower)),
                         counted(speed.count(), "case"), function.name, worst),
             Tone::faint},
            "  ");
    }
  }
}

}  // namespace

void print_comparison(const Summary& summary) {
  Terminal terminal;
  const size_t most_rows = summary.settings.is_verbose ? summary.functions.size() : 24;
  for (const Table& table : {short_answers_table(summary, most_rows), short_accuracy_table(summary, most_rows),
                             short_speed_table(summary, most_rows)}) {
    if (table.size() < 2) continue;
    terminal.print_line("");
    const bool is_turned = !terminal.fits(table) && table[0].size() > std::max<size_t>(table.size(), 3);
    terminal.print_table(is_turned ? turned(table) : table, SIZE_MAX);
  }
  print_slowest(terminal, summary);
  terminal.print_line("");
  for (const auto& remark : remarks_of(summary)) print(terminal, remark);
}

}  // namespace ksweep

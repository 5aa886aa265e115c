#include "reports/comparison_console.hpp"

#include <fmt/format.h>

#include <iostream>

#include "base/text.hpp"
#include "reports/console.hpp"
#include "reports/run_verdict.hpp"
#include "reports/wording.hpp"

namespace ksweep {
namespace {

void print(Terminal& terminal, const Phrase& phrase, std::string_view indent = "") {
  terminal.print_line(std::string(indent) + terminal.paint(phrase.tone, phrase.text));
}

// Where a backend is not simply slower, the mean hides its slowest cases.
void print_slowest(Terminal& terminal, const Summary& summary) {
  constexpr size_t most_shown = 8;
  size_t shown = 0;
  for (const auto& function : summary.functions) {
    for (size_t i = 0; i < function.backends.size(); ++i) {
      const SpeedTally& speed = function.backends[i].speed;
      const bool is_hidden = speed.count(Pace::slower) > 0 && speed.overall().pace != Pace::slower;
      if (!(speed.is_regression() || is_hidden) || shown++ >= most_shown) continue;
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
  for (const Table& table : {answers_table(summary), accuracy_table(summary), speed_table(summary)}) {
    if (table.size() < 2) continue;
    terminal.print_line("");
    terminal.print_table(table, table[0].size());
  }
  print_slowest(terminal, summary);
  terminal.print_line("");
  for (const auto& remark : remarks_of(summary)) print(terminal, remark);
}

void print_origins(const Summary& summary) {
  Terminal terminal;
  for (size_t i = 0; i < summary.run.backends.size(); ++i) {
    const auto origin =
        fmt::format("{} (from {})", describe(summary.run.backends[i]), summary.settings.origins[i].file);
    terminal.print_line(terminal.paint(Tone::strong, summary.label(i)) + ": " + terminal.paint(Tone::plain, origin));
  }
}

void print_verdict(const Summary& summary) {
  Terminal terminal;
  constexpr size_t most_findings = 20;
  size_t count = 0;
  for (const auto& finding : summary.findings) {
    if (finding.is_known || count++ >= most_findings) continue;
    print(terminal, {fmt::format("{}: {}", finding.backend, finding.summary), Tone::bad});
    if (!finding.replay.empty()) print(terminal, {"repeat: " + replay_line(finding.replay), Tone::faint}, "    ");
  }
  if (count > most_findings) print(terminal, {"and " + counted(count - most_findings, "more finding"), Tone::bad});
  const EndRecord end = summary.judged_end();
  for (const auto& surprise : end.surprises) print(terminal, {surprise, Tone::bad});
  const Phrase verdict = verdict_of(summary);
  terminal.print_line(fmt::format("{}: {}", terminal.paint(verdict.tone, verdict.text),
                                  terminal.paint(Tone::plain, basis_of(summary))));
  for (const auto& error : end.errors) std::cerr << "ksweep: " << printable(error) << '\n';
}

}  // namespace ksweep

#include "reports/findings_console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/text.hpp"

namespace ksweep {
namespace {

// From such a frame outwards, a backtrace shows only how ksweep makes its calls.
bool is_harness_frame(std::string_view frame) {
  return frame.find("(libffi.") != std::string_view::npos ||
         frame.find("ksweep::plugin::detail::") != std::string_view::npos;
}

// For an Outcome or a Finding.
template <class Failure>
void print_details(Terminal& terminal, const std::string& program, const Failure& failure,
                   const std::vector<std::string>& replay) {
  for (const auto line : split(failure.reason, '\n')) terminal.print_line("    " + terminal.paint(Tone::plain, line));
  constexpr size_t most_frames = 8;
  const auto frames = split(failure.backtrace, '\n');
  for (size_t i = 0; i < std::min(frames.size(), most_frames) && !frames[i].empty(); ++i) {
    if (i > 0 && is_harness_frame(frames[i])) break;
    terminal.print_line("    " + terminal.paint(Tone::faint, fmt::format("#{} {}", i, frames[i])));
  }
  for (const auto line : split(failure.printed, '\n')) {
    if (!line.empty()) terminal.print_line("    " + terminal.paint(Tone::faint, fmt::format("printed: {}", line)));
  }
  terminal.print_line(
      "    " + terminal.paint(Tone::faint, fmt::format("repeat: {} {}", shell_quote(program), shell_line(replay))));
}

}  // namespace

void print_failure(Terminal& terminal, const std::string& program, const Outcome& outcome,
                   const std::vector<std::string>& replay) {
  print_details(terminal, program, outcome, replay);
}

// Functions that fail alike, such as the precisions of one routine, share a line.
void print_findings(Terminal& terminal, const std::string& program, const Summary& summary, const std::string& label) {
  std::vector<std::vector<const Finding*>> groups;
  for (const auto& finding : summary.findings) {
    if (finding.backend != label) continue;
    const auto group = std::ranges::find_if(groups, [&](const auto& members) {
      const Finding& first = *members[0];
      return first.cause == finding.cause && first.is_known == finding.is_known &&
             first.function.substr(1) == finding.function.substr(1);
    });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(&finding);
  }
  if (!groups.empty()) terminal.print_line("\n" + terminal.paint(Tone::strong, "Findings"));
  for (const auto& group : groups) {
    const Finding& first = *group[0];
    terminal.print_line("  " + (first.is_known ? terminal.paint(Tone::caution, "known: " + first.summary)
                                               : terminal.paint(Tone::bad, first.summary)));
    if (!first.is_known) print_details(terminal, program, first, first.replay);
    std::vector<std::string> others;
    for (const auto* other : std::span(group).subspan(1)) {
      const auto count = other->count > 0 ? counted(other->count, "case") : with_commas(other->skipped) + " skipped";
      others.push_back(fmt::format("{} ({})", other->function, count));
    }
    if (!others.empty())
      terminal.print_line("    " + terminal.paint(Tone::plain, "likewise " + prose_list(others, "and")));
  }
}

}  // namespace ksweep

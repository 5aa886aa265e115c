#include "reports/findings_console.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/text.hpp"
#include "reports/entries.hpp"
#include "results/findings.hpp"

namespace ksweep {
namespace {

constexpr size_t entry_width = 100;
constexpr size_t most_frames = 8;

// From such a frame outwards, a backtrace shows only how ksweep makes its calls.
bool is_harness_frame(std::string_view frame) {
  return frame.find("(libffi.") != std::string_view::npos ||
         frame.find("ksweep::plugin::detail::") != std::string_view::npos;
}

// For an Outcome or a Finding.
template <class Failure>
void print_details(Terminal& terminal, const Failure& failure) {
  for (const auto line : split(failure.reason, '\n')) {
    if (!line.empty()) terminal.print_line("    " + terminal.paint(Tone::plain, line));
  }
  const auto frames = split(failure.backtrace, '\n');
  for (size_t i = 0; i < std::min(frames.size(), most_frames) && !frames[i].empty(); ++i) {
    if (i > 0 && is_harness_frame(frames[i])) break;
    terminal.print_line("    " + terminal.paint(Tone::faint, fmt::format("#{} {}", i, frames[i])));
  }
  for (const auto line : split(failure.printed, '\n')) {
    if (!line.empty()) terminal.print_line("    " + terminal.paint(Tone::faint, fmt::format("printed: {}", line)));
  }
}

void print_repeat(Terminal& terminal, const std::string& program, const std::vector<std::string>& replay) {
  if (!replay.empty())
    terminal.print_command("    repeat: ", fmt::format("{} {}", shell_quote(program), shell_line(replay)));
}

// In the order of severity_names.
constexpr std::array<std::string_view, severity_names.size()> severity_headings{"Wrong answers",
                                                                                "Stray writes",
                                                                                "Crashes",
                                                                                "Hangs",
                                                                                "Side effects",
                                                                                "Wrong answers on extreme data",
                                                                                "Reads outside an operand",
                                                                                "Refusals",
                                                                                "Empty problems",
                                                                                "Illegal arguments",
                                                                                "Traits"};

void print_entry(Terminal& text, const FindingEntry& entry) {
  const auto counts = entry.main().cause.empty() ? "" : "; " + entry.count_text();
  const auto headline = fmt::format("{}{}{}", entry.is_known() ? "known: " : "", entry.headline(), counts);
  text.print_line("  " + text.paint(entry.is_known() ? Tone::caution : Tone::bad, headline), 4);
  if (!entry.is_known()) print_details(text, entry.main());
  const auto also = entry.also_text(std::min(text.width(), entry_width) - 4);
  if (!also.empty()) text.print_line("    " + text.paint(Tone::plain, also));
}

// "printed: Memory alloc failed", "in cgebal_+0x911"; empty if neither is known.
std::string clue_of(const Finding& finding) {
  if (const auto printed = split(finding.printed, '\n')[0]; !printed.empty())
    return fmt::format("printed: {}", printed);
  const auto frame = top_frame_of(finding.backtrace);
  return frame.empty() || frame[0] == '(' ? "" : fmt::format("in {}", frame);
}

// For a long list: one paragraph, with "sgemv (and d, c, z)" for the precisions. Only the worse faults say what went
// wrong, and of a crash or a hang the place says more than the reason.
void print_brief_entry(Terminal& text, FindingEntry entry) {
  const Finding& main = entry.main();
  std::vector<std::string> letters;
  std::erase_if(entry.findings, [&](const Finding* other) {
    if (other->function == main.function || other->function.substr(1) != main.function.substr(1)) return false;
    if (std::ranges::count(letters, other->function.substr(0, 1)) == 0) letters.push_back(other->function.substr(0, 1));
    return true;
  });
  auto headline = entry.headline();
  if (!letters.empty()) headline.insert(main.function.size(), fmt::format(" (and {})", fmt::join(letters, ", ")));
  const auto added = [&](Tone tone, const std::string& part) {
    return text.paint(tone, part.empty() ? "" : "; " + part);
  };
  const auto clue = clue_of(main);
  const bool is_clue_enough = !clue.empty() && (main.severity == Severity::crash || main.severity == Severity::hang);
  constexpr size_t longest_also = 40;
  text.print_line("  " + text.paint(Tone::bad, headline) + added(Tone::faint, is_clue_enough ? clue : "") +
                      added(Tone::plain, entry.also_text(longest_also)),
                  4);
  if (entry.severity < Severity::extreme_data && !is_clue_enough)
    text.print_line("    " + text.paint(Tone::plain, split(main.reason, '\n')[0]) + added(Tone::faint, clue));
}

void print_known(Terminal& text, std::span<const FindingEntry> entries) {
  constexpr size_t most_named = 5;
  std::vector<std::string> names;
  for (const auto& entry : entries) {
    if (std::ranges::count(names, entry.main().function) == 0) names.push_back(entry.main().function);
  }
  text.print_line(
      "  " + text.paint(Tone::caution, fmt::format("known: {} that the baseline expects, in {}",
                                                   counted(entries.size(), "fault"), short_list(names, most_named))));
}

}  // namespace

void print_failure(Terminal& terminal, const std::string& program, const Outcome& outcome,
                   const std::vector<std::string>& replay) {
  print_details(terminal, outcome);
  print_repeat(terminal, program, replay);
}

bool has_long_list(const Summary& summary, const std::string& label) {
  constexpr ptrdiff_t most_in_full = 8;
  const auto is_new = [&](const FindingEntry& entry) { return entry.main().backend == label && !entry.is_known(); };
  return !summary.settings.is_verbose &&
         std::ranges::count_if(ranked_entries(summary.findings, summary.run.backends), is_new) > most_in_full;
}

void print_findings(Terminal& terminal, const std::string& program, const Summary& summary, const std::string& label) {
  // In a pipe the sentences are wrapped, but a command stays on one line for scripts to take.
  Terminal text(Terminal::Stream::output, entry_width);
  auto entries = ranked_entries(summary.findings, summary.run.backends);
  std::erase_if(entries, [&](const FindingEntry& entry) { return entry.main().backend != label; });
  const auto known = std::ranges::find_if(entries, &FindingEntry::is_known);
  const std::span fresh(entries.begin(), known);
  const bool is_verbose = summary.settings.is_verbose;
  const bool is_brief = has_long_list(summary, label);
  const bool has_headings = !fresh.empty() && fresh.front().severity != fresh.back().severity;
  if (!entries.empty()) {
    const auto count = known != entries.end() ? (fresh.empty() ? ": none new" : fmt::format(": {} new", fresh.size()))
                       : has_headings         ? fmt::format(": {}, the worst first", fresh.size())
                                              : "";
    text.print_line("\n" + text.paint(Tone::strong, "Findings") + count);
  }
  for (size_t i = 0; i < fresh.size(); ++i) {
    if (has_headings && (i == 0 || fresh[i].severity != fresh[i - 1].severity))
      text.print_line(" " + text.paint(Tone::strong, severity_headings.at(static_cast<size_t>(fresh[i].severity))));
    is_brief ? print_brief_entry(text, fresh[i]) : print_entry(text, fresh[i]);
    print_repeat(terminal, program, fresh[i].main().replay);
  }
  if (known != entries.end() && !is_verbose) print_known(text, {known, entries.end()});
  for (auto entry = known; entry != entries.end() && is_verbose; ++entry) print_entry(text, *entry);
  // A comparison prints them among its remarks.
  for (const auto& note : summary.compares() ? std::vector<std::string>{} : summary.end.notes)
    text.print_line(text.paint(Tone::caution, "note: " + note));
}

}  // namespace ksweep

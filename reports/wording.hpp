// The words for a summary, which the console and every report share.
#pragma once

#include "reports/compare/summary.hpp"
#include "reports/terminal.hpp"

namespace ksweep {

using Phrase = Terminal::Cell;
using Table = std::vector<std::vector<Phrase>>;  // the headings first

// What lies behind the verdict, other than the findings: errors, surprises and objections.
std::vector<Phrase> complaints_of(const Summary& summary);
// What the comparison of several backends shows, in a few sentences.
std::vector<Phrase> remarks_of(const Summary& summary);

// "agree", "3 differ; wrong: b", "only a"
Phrase answers_of(const FunctionSummary& function, const Summary& summary);
// "1.24x slower", "within noise (1.02x)"
Phrase speed_phrase(const SpeedRatio& speed);
// The same for a function, with "reference" for that backend; empty if it has no ranked time.
Phrase speed_of(const FunctionSummary& function, size_t backend);
// "exact", or the largest error over its bound; empty if no case passed.
Phrase accuracy_of(const BackendTally& tally);
// "12 pass (4 composed)"
Phrase status_phrase(const BackendTally& tally);

// Each has a row for each function. The last two are empty if they would say nothing.
Table answers_table(const Summary& summary);
Table accuracy_table(const Summary& summary);
Table speed_table(const Summary& summary);

// A failure's numbered frames, and then what the library printed.
std::string traces_of(std::string_view backtrace, std::string_view printed);
// A command line for a shell.
std::string replay_line(const std::vector<std::string>& arguments);
// The command that repeats one of a backend's cases, up to the case's text.
std::string replay_prefix(const Summary& summary, size_t backend);

// Valid UTF-8 that XML allows, with '?' for control characters other than tabs and line feeds.
std::string printable(std::string_view text);

}  // namespace ksweep

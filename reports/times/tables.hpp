// The tables of times that the terminal and the Markdown report show.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "reports/wording.hpp"

namespace ksweep {

struct TimesSection {
  std::string caption;  // either may be empty
  Table table{};
  size_t text_columns = 1;
};

using FitsWidth = std::function<bool(const Table&)>;

// Nothing if the run has no times. Of several layouts of a table, it takes the first that fits.
std::vector<TimesSection> times_sections(const Summary& summary, const FitsWidth& fits);

// The rest is for the two kinds of table.

// For a short run: a row for each case.
std::vector<TimesSection> case_sections(const Summary& summary, const FitsWidth& fits);
// For a long run: a row for each function and size, and then the extremes.
std::vector<TimesSection> range_sections(const Summary& summary, const FitsWidth& fits);

// The options that tell a function's cases from each other or from the run's other cases, in the order of a case's
// text.
std::vector<std::string> varied_options(const Times& times, const FunctionTimes& function);
// A time, marked if it is composed, or modelled in a run that has measured ones too.
std::string marked_time(const Times& times, double seconds, bool is_modelled, bool is_composed, bool is_throttled);
// "vs openblas"; empty if the function's times are set against none.
std::string ratio_heading(const Summary& summary, const FunctionSummary& function);

}  // namespace ksweep

#pragma once

#include "reports/wording.hpp"

namespace ksweep {

// For tables with a row for each function, which a whole sweep makes too long to read. They keep at most so many rows,
// in their order, and end with rows that count the functions that were left out.

// Keeps the bad rows first. The others are counted by what their last cell says.
Table short_answers_table(const Summary& summary, size_t most_rows);
// Keeps the largest errors.
Table short_accuracy_table(const Summary& summary, size_t most_rows);
// Keeps the regressions, and then the largest differences.
Table short_speed_table(const Summary& summary, size_t most_rows);

}  // namespace ksweep

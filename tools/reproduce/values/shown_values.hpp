#pragma once

#include "reports/terminal.hpp"
#include "tools/reproduce/case_values.hpp"

namespace ksweep {

// Prints the inputs, and the outputs beside what was expected. Of a large operand, it prints the part around the first
// wrong element.
void show_values(const CaseValues& values, Terminal& terminal);

}  // namespace ksweep

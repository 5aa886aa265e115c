#pragma once

#include "tools/reproduce/c/value_checks.hpp"

namespace ksweep {

// A solver's residuals that have formulas, multiplied out in long double.
ValueChecks residuals_in_c(const CaseInC& subject);

// One element of a buffer as a real or complex C expression. `index` counts elements.
std::string element_in_c(const OperandSpec& spec, const std::string& index);

}  // namespace ksweep

#pragma once

#include "function/problem.hpp"

namespace ksweep {

// Why the host cannot make these operands, as when a newer plugin has a new element type. Empty if it can.
std::string why_unusable(const ksweep_operand* const* operands);

// Gives a problem the operands that its plugin describes. They are filled and guarded, but their values are not judged.
void describe_unchecked(Problem& problem, const ksweep_operand* const* operands, double operations);

}  // namespace ksweep

#pragma once

#include "functions/problem.hpp"

namespace ksweep {

// Gives a problem the operands that its plugin describes. They are filled and guarded, but not judged.
void mean_nothing(Problem& problem, const ksweep_operand* const* operands, double operations);

}  // namespace ksweep

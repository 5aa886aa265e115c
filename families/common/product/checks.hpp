// The two ways of judging one equation's output.
#pragma once

#include "families/common/product/inputs.hpp"
#include "families/common/product/reference.hpp"

namespace ksweep {

// For the inputs of fill_exactly: by projection, and element by element only to locate what that finds.
Verdict check_exactly(const Equation& equation, Grain grain, OperandValues inputs, const Elements& output);

Verdict check_within_bounds(const Equation& equation, OperandValues inputs, const Elements& output, Tolerance tolerance,
                            const Allowances& allowances);

}  // namespace ksweep

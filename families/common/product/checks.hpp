// The two ways of judging one equation's output. Neither needs memory in proportion to the operands.
#pragma once

#include "families/common/product/bounds.hpp"
#include "families/common/product/inputs.hpp"

namespace ksweep {

// For the inputs of fill_exactly. A product is checked by projection, and element by element only to locate what that
// finds.
Verdict check_exactly(const Equation& equation, Grain grain, OperandValues inputs, const Elements& output);

// A large product is screened, and compared element by element only where that leaves doubt.
Verdict check_within_bounds(const Equation& equation, OperandValues inputs, const Elements& output, Tolerance tolerance,
                            const Allowances& allowances);

}  // namespace ksweep

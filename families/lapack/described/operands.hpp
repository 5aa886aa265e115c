#pragma once

#include "families/lapack/attachments.hpp"

namespace ksweep::lapack {

// Adds those of the description, in its order, and then the result if there is one.
void add_operands(const Arguments& call, Problem& problem);

// Which elements of the mathematical matrix or vector an operand holds, if the call refers to it.
Shape described_shape(const Arguments& call, const OperandDescription& operand);

}  // namespace ksweep::lapack

#pragma once

#include "families/tensor/declaration.hpp"

namespace ksweep::tensor {

// A permutation, or a binary or trinary operation.
void describe_elementwise(Problem& problem, Operation operation);

// Whether some inputs keep a permutation's outer(scalar * inner(A)) inside both operators' domains.
bool can_nest(Unary outer, double scalar, Unary inner, const ElementType& type);

}  // namespace ksweep::tensor

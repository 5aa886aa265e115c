#pragma once

#include "families/common/product/equation.hpp"

namespace ksweep {

// The problem replaces B by the X for which triangle * X = alpha * B or, `on_right`, X * triangle = alpha * B.
void expect_triangular_solve(Problem& problem, Factor triangle, OperandId b, Scalar alpha, bool on_right);

}  // namespace ksweep

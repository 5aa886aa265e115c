#pragma once

#include "families/lapack/judge.hpp"

namespace ksweep::lapack {

// The Hermitian operand must now hold its own Cholesky factor.
void check_cholesky_factor(Judge& judge, std::string_view name);

}  // namespace ksweep::lapack

#pragma once

#include <vector>

#include "families/lapack/inputs/structured.hpp"

namespace ksweep::lapack {

// The eigenvalues of each block of a tridiagonal matrix, ascending, as LAPACK's stebz gives them at its most accurate
// (abstol is twice the smallest normal number). They are bisected in the working precision, so those that it cannot
// tell apart are equal. stein is specified only for stebz's values, and may fail on correctly rounded ones.
// Only those that are wanted, counted through the blocks in order, are accurate.
std::vector<std::vector<double>> bisected_eigenvalues(const Diagonals& diagonals, const std::vector<bool>& is_wanted,
                                                      const ElementType& type);

}  // namespace ksweep::lapack

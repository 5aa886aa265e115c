// A diagonal with one full row and column. Most of the diagonal is one small value, and so is most of the border. So an
// eigenvalue far below the norm is repeated many times, and reduction to tridiagonal form blurs it into a cluster that
// is only as wide as roundoff.
#pragma once

#include "families/lapack/inputs/structured.hpp"

namespace ksweep::lapack {

Matrix arrowhead_matrix(Recipe& recipe, int64_t order);
// As random_diagonals, but the kind `arrowhead` gives what that reduction leaves.
Diagonals eigen_diagonals(Recipe& recipe, int64_t order);

}  // namespace ksweep::lapack

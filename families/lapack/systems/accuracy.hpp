// Checks what routines say about the accuracy of a solution.
#pragma once

#include "families/lapack/judge.hpp"

namespace ksweep::lapack {

// The output rcond against 1 / (norm · ‖inverse‖₁). With no inverse, the matrix is singular.
void check_rcond(Judge& judge, int64_t order, long double norm, const std::optional<LinearMap>& inverse);

struct SolvedSystem {
  const Matrix& a;
  const LinearMap& inverse;
  const Matrix& x;
  const Matrix& b;
  const Matrix& weights;  // if the system was equilibrated, these multiply the rows of x to give the caller's solution
  int64_t terms;          // the most that are added up for an element of the residual
};

// The outputs ferr and berr.
void check_error_bounds(Judge& judge, const SolvedSystem& system);

}  // namespace ksweep::lapack

#pragma once

#include "families/lapack/inputs/nonsymmetric.hpp"
#include "families/lapack/judge.hpp"

namespace ksweep::lapack::spectra {

struct RealEigenpairs {
  Matrix values;
  Matrix vectors;
};

// For some or all vectors of A x = λ B x, A B x = λ x or B A x = λ x, which are the types 1 to 3.
void check_definite_vectors(Judge& judge, const Pencil& pencil, int64_t type, const RealEigenpairs& found);

}  // namespace ksweep::lapack::spectra

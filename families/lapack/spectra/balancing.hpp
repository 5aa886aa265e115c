#pragma once

#include <vector>

#include "families/lapack/inputs/nonsymmetric.hpp"
#include "families/lapack/spectra/eigenpairs.hpp"

namespace ksweep::lapack::spectra {

// What gebal or ggbal does to the rows, or to the columns: number i is the old number sources[i], times factors[i].
struct BalancedSide {
  std::vector<int64_t> sources;
  std::vector<long double> factors;

  // The largest factor over the smallest.
  long double spread() const;
};

struct Balancing {
  ActivePart part;
  BalancedSide rows;
  BalancedSide columns;

  Matrix of_matrix(const Matrix& matrix) const;
  // The eigenvectors of the balanced problem, from those of the original one.
  Matrix of_vectors(Side side, const Matrix& vectors) const;
};

// From the outputs ilo, ihi and scale, or lscale and rscale. `job` is LAPACK's letter.
Balancing read_balancing(const Judge& judge, int64_t order, int64_t job);

}  // namespace ksweep::lapack::spectra

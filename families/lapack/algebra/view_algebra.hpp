// Products and norms of views, in double precision and on all cores. Each gives nothing where a double's range may not
// be enough, or where it meets Inf or NaN. The caller then works in long double.
#pragma once

#include <optional>

#include "families/lapack/algebra/linear_map.hpp"
#include "simd/vectors.hpp"

namespace ksweep::lapack {

std::optional<WideVector> quick_product(const MatrixView& matrix, const WideVector& vector);
// As the map `reflectors` does.
std::optional<WideVector> quick_reflection(const MatrixView& columns, const Matrix& tau, const WideVector& vector,
                                           bool is_adjoint);
// For each column. A complex one whose sum is tiny may have lost its elements to underflow.
std::optional<std::vector<Magnitudes>> quick_magnitudes(const MatrixView& matrix);

}  // namespace ksweep::lapack

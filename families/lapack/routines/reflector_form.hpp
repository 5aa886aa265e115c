#pragma once

#include "families/lapack/algebra/matrix.hpp"

namespace ksweep::lapack {

// How reflectors are stored. Every form is that of QR once it has been conjugated and transposed, flipped, or both.
struct ReflectorForm {
  bool by_rows;
  bool is_backward;

  Matrix to_columns(const Matrix& stored) const { return in_order(by_rows ? stored.adjoint() : stored); }
  Matrix from_columns(const Matrix& columns) const { return by_rows ? in_order(columns).adjoint() : in_order(columns); }
  Matrix in_order(const Matrix& matrix) const { return is_backward ? matrix.flipped() : matrix; }
};

}  // namespace ksweep::lapack

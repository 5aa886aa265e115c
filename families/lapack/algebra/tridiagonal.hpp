#pragma once

#include "families/lapack/algebra/matrix.hpp"

namespace ksweep::lapack {

// A real symmetric tridiagonal matrix, whose eigenvalues are found by Sturm's counts. They are numbered from 0,
// upwards.
class Tridiagonal {
 public:
  Tridiagonal(const Matrix& main, const Matrix& beside);
  // Its eigenvalues are the singular values of a bidiagonal matrix, with both signs (Golub and Kahan).
  static Tridiagonal of_bidiagonal(const Matrix& main, const Matrix& beside);

  int64_t order() const { return std::ssize(main_); }
  // The largest sum of the magnitudes in a column, which no eigenvalue exceeds.
  long double norm() const { return norm_; }
  int64_t count_below(long double value) const;
  bool is_near(int64_t index, long double value, long double distance) const;
  long double eigenvalue(int64_t index) const;

 private:
  std::vector<long double> main_;
  std::vector<long double> squares_;  // of the element before each on the diagonal
  long double norm_ = 0;
};

}  // namespace ksweep::lapack

#include "families/lapack/algebra/tridiagonal.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ksweep::lapack {

Tridiagonal::Tridiagonal(const Matrix& main, const Matrix& beside) {
  for (int64_t i = 0; i < main.rows(); ++i) {
    const long double before = i > 0 ? std::abs(beside[i - 1].real()) : 0;
    const long double after = i + 1 < main.rows() ? std::abs(beside[i].real()) : 0;
    main_.push_back(main[i].real());
    squares_.push_back(before * before);
    norm_ = std::max(norm_, before + std::abs(main_.back()) + after);
  }
}

Tridiagonal Tridiagonal::of_bidiagonal(const Matrix& main, const Matrix& beside) {
  Matrix interleaved(main.rows() + beside.rows(), 1);
  for (int64_t i = 0; i < interleaved.rows(); ++i) interleaved[i] = (i % 2 == 0 ? main : beside)[i / 2];
  return {Matrix(2 * main.rows(), 1), interleaved};
}

int64_t Tridiagonal::count_below(long double value) const {
  int64_t count = 0;
  long double pivot = 1;
  for (size_t i = 0; i < main_.size(); ++i) {
    pivot = main_[i] - value - squares_[i] / pivot;
    if (pivot == 0) pivot = std::sqrt(std::numeric_limits<long double>::min());
    count += pivot < 0 ? 1 : 0;
  }
  return count;
}

bool Tridiagonal::is_near(int64_t index, long double value, long double distance) const {
  return count_below(value - distance) <= index && index < count_below(value + distance);
}

long double Tridiagonal::eigenvalue(int64_t index) const {
  if (order() == 1) return main_[0];
  long double middle = 0;
  long double reach = norm_;
  for (int bit = 0; bit < std::numeric_limits<long double>::digits; ++bit) {
    reach /= 2;
    middle += count_below(middle) <= index ? reach : -reach;
  }
  return middle;
}

}  // namespace ksweep::lapack

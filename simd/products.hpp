// Products of real matrices for the checks. They run on one thread, and give the same bits on every processor.
#pragma once

#include <cmath>
#include <cstdint>

namespace ksweep {

// A view of a matrix that is stored by columns.
template <class Real>
struct Block {
  Real* data = nullptr;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t leading = rows;  // from one column to the next

  Real* column(int64_t index) const { return data + index * leading; }
  Real& operator()(int64_t row, int64_t index) const { return column(index)[row]; }
  Block part(int64_t top, int64_t left, int64_t height, int64_t width) const {
    return {column(left) + top, height, width, leading};
  }
  // NOLINTNEXTLINE(google-explicit-constructor): like a pointer's conversion
  operator Block<const Real>() const { return {data, rows, columns, leading}; }
};

// sums += sign * left * right, where `sign` is 1 or -1. Up to 256 products are added up before they join an element of
// `sums`. With one row whose elements are adjacent, `left` makes dot products with the columns of `right`.
void add_product(Block<const double> left, Block<const double> right, Block<double> sums, double sign = 1);
void add_product(Block<const float> left, Block<const float> right, Block<float> sums, float sign = 1);

// The same in about twice the precision, at a fifth of the speed. Each sum is an element of `sums` plus the one of
// `errors`, which has the same layout. The sum of the two is NaN where a term is not finite.
void add_product_precisely(Block<const double> left, Block<const double> right, Block<double> sums, double* errors,
                           double sign = 1);

// These two add to `sum`, and add what that loses in rounding to `error` (Ogita, Rump and Oishi, "Accurate sum and dot
// product", SIAM J. Sci. Comput. 26, 2005). They are for loops that are KSWEEP_VECTORISED.
inline void add_precisely(double term, double& sum, double& error) {
  const double next = sum + term;
  const double added = next - sum;
  error += (sum - (next - added)) + (term - added);
  sum = next;
}
inline void add_precisely(double left, double right, double& sum, double& error) {
  const double product = left * right;
  double lost = std::fma(left, right, -product);
  add_precisely(product, sum, lost);
  error += lost;
}

}  // namespace ksweep

// The loops that take a large check's time. A complex number is two doubles, and `count` counts numbers.
#pragma once

#include <cstdint>

#include "space/value.hpp"

namespace ksweep::lapack {

// A vector in memory, or its conjugate.
struct Numbers {
  const double* parts = nullptr;
  int64_t count = 0;
  bool is_complex = false;
  bool needs_conjugation = false;
};

// The sum of a[i] x[i].
Scalar sum_of_products(const Numbers& a, const double* x);
// y[i] += a[i] weight. For real numbers, the weight is real too.
void add_multiple(const Numbers& a, Scalar weight, double* y);

struct Magnitudes {
  double sum = 0;  // NaN if one of them is
  double largest = 0;
};
Magnitudes magnitudes_of(const double* reals, int64_t count);

}  // namespace ksweep::lapack

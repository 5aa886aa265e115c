// Loops over vectors of doubles, for the checks. They give the same bits on every processor.
#pragma once

#include <complex>
#include <cstdint>

namespace ksweep {

// to += scalar * from
void add_multiple(int64_t count, double scalar, const double* from, double* to);
// The sum of left[i] * right[i].
double sum_of_products(int64_t count, const double* left, const double* right);
// As numbers, so 0 equals -0, and NaN nothing.
bool are_equal(int64_t count, const double* left, const double* right);

// A real or complex vector, or its conjugate. A complex number is two adjacent doubles, and `count` counts numbers.
struct Numbers {
  const double* parts = nullptr;
  int64_t count = 0;
  bool is_complex = false;
  bool needs_conjugation = false;
};

// The same two for those. The other vector is of the same kind, and for real numbers the weight is real too.
void add_multiple(const Numbers& from, std::complex<double> weight, double* to);
std::complex<double> sum_of_products(const Numbers& left, const double* right);

struct Magnitudes {
  double sum = 0;  // NaN if one of them is
  double largest = 0;
};
Magnitudes magnitudes_of(const double* reals, int64_t count);

}  // namespace ksweep

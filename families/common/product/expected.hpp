// The right values of a piece of an equation's output, in a wider precision than the library's.
#pragma once

#include <span>
#include <vector>

#include "families/common/product/bounds.hpp"

namespace ksweep {

// One element, and what its error bound depends on.
struct Expected {
  int64_t row = 0;
  int64_t column = 0;
  WideScalar value{};
  double magnitudes = 0;
  double lasting = 0;            // the magnitudes of the terms' totals
  double flushed = 0;            // those of the products with a subnormal factor, if the library may take these as 0
  bool skips_nonfinite = false;  // a term with the scalar 0 is not finite
  bool multiplies_by_zero = false;
};

// Whether doubles are too narrow to judge the library's sums.
inline bool needs_wider_than_double(const Tolerance& tolerance) {
  return !tolerance.exact && tolerance.sums->part_bytes >= sizeof(double);
}

// All of a region at once, with vector instructions. It has only the range of doubles, and multiplies by the zeros of a
// structured matrix, so an element whose `magnitudes` are not finite means nothing.
class ExpectedTile {
 public:
  // `depth`: how many of a sum's products are taken at a time. `is_precise`: in pairs of doubles.
  void compute(const EquationView& equation, const Tolerance& tolerance, const Region& region, int64_t depth,
               bool is_precise);

  Tile values;
  // These are left out for exact data.
  Tile corrections;  // to be added to `values`
  Tile magnitudes;
  Tile lasting;

 private:
  void sum_products(const TermView& term, const Tolerance& tolerance, const Region& region, int64_t depth,
                    bool is_precise);

  Tile sums_;
  Tile sum_corrections_;
  Tile sum_magnitudes_;
  Tile left_;
  Tile right_;
  Tile left_magnitudes_;
  Tile right_magnitudes_;
};

// Some elements of a region, given by their rows and columns, one by one. This is right for any numbers, Inf and NaN
// too.
void compute_singly(const EquationView& equation, const Tolerance& tolerance, const Region& region, int64_t depth,
                    std::span<Expected> elements);

// Without the recovery of infinities that std::complex attempts, and with a real scalar kept real.
template <class Wide>
std::complex<Wide> times(Scalar scalar, std::complex<Wide> value) {
  const Wide real = scalar.real();
  const Wide imaginary = scalar.imag();
  if (imaginary == 0) return {real * value.real(), real * value.imag()};
  return {real * value.real() - imaginary * value.imag(), real * value.imag() + imaginary * value.real()};
}

}  // namespace ksweep

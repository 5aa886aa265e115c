#pragma once

#include "families/common/product/views.hpp"
#include "function/error_bound.hpp"

namespace ksweep {

struct Tolerance {
  const ElementType* sums = nullptr;  // the type in which the library adds
  bool exact = false;
  bool errors_correlate = false;
  bool has_random_inputs = false;  // each operand's elements were drawn independently, and all in the same way
  bool has_nonfinite_input = false;
  bool flushes_subnormals = false;
  bool cuts_subnormal_products = false;
  bool reads_imaginary_diagonal = false;   // so the NaN that is put there may reach the output's diagonal
  const ElementType* scaled_in = nullptr;  // if the finished sums are scaled and added in a narrower type than that
  double term_error = 0;                   // relative; for terms whose factors the library has rounded
};

// How far each element of an equation's output may be from the true value.
class ElementBound {
 public:
  ElementBound(const EquationView& equation, const Tolerance& tolerance);

  // `magnitudes` is the sum of those of the element's products and other terms, and `lasting` of the terms' totals.
  double operator()(double magnitudes, double lasting) const {
    return sum_(magnitudes, lasting) + final_rounding_ * lasting + term_error_ * magnitudes + underflow_;
  }
  // The most terms that an element sums.
  double length() const { return length_; }
  // Whether the bound allows for more than the rounding of the sums, such as a result that is stored with fewer digits.
  bool has_other_rounding() const { return final_rounding_ > 0 || term_error_ > 0; }
  // For exact data, and for a copy.
  bool needs_equality() const { return underflow_ == 0; }
  bool may_overflow(double magnitudes) const { return magnitudes > largest_ / 2; }

 private:
  double length_;
  SumBound sum_;
  double term_error_;
  double final_rounding_ = 0;
  double underflow_ = 0;
  double largest_ = 0;
};

}  // namespace ksweep

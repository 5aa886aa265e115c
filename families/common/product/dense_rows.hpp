#pragma once

#include <type_traits>
#include <vector>

#include "families/common/product/equation.hpp"

namespace ksweep {

template <class Number>
Number number_from(Scalar value) {
  if constexpr (std::is_same_v<Number, double>) {
    return value.real();
  } else {
    return value;
  }
}

// A factor written out row by row, with its mirror image and unit diagonal in place. Number is double or Scalar.
template <class Number>
class DenseRows {
 public:
  DenseRows(OperandValues operands, const Factor& factor)
      : extent_(operands[factor.operand].shape, factor.transposed),
        width_(extent_.longest_row()),
        values_(extent_.rows * width_) {
    const Elements& source = operands[factor.operand];
    const Symmetry symmetry = source.shape.symmetry;
    source.for_each([&](int64_t row, int64_t column, Scalar value) {
      if (factor.transposed) std::swap(row, column);
      if (factor.conjugated) value = std::conj(value);
      if (symmetry == Symmetry::hermitian && row == column) value.imag(0);
      at(row, column) = number_from<Number>(value);
      if (symmetry != Symmetry::none && row != column) {
        // NOLINTNEXTLINE(readability-suspicious-call-argument): this is the mirror image
        at(column, row) = number_from<Number>(symmetry == Symmetry::hermitian ? std::conj(value) : value);
      }
    });
    for (int64_t i = 0; source.shape.unit_diagonal && i < extent_.rows; ++i) at(i, i) = 1;
  }

  const Extent& extent() const { return extent_; }
  // The column must be one that the row has. Those that follow it are adjacent in memory.
  Number& at(int64_t row, int64_t column) { return values_[row * width_ + column - extent_.first_in(row)]; }
  const Number& at(int64_t row, int64_t column) const { return values_[row * width_ + column - extent_.first_in(row)]; }

  double largest_finite() const {
    double largest = 0;
    for (const Number& value : values_) {
      if (std::isfinite(one_norm(value))) largest = std::max(largest, one_norm(value));
    }
    return largest;
  }

 private:
  Extent extent_;
  int64_t width_;
  std::vector<Number> values_;
};

// A sum of products in the precision of `Wide`, and the sum of their magnitudes.
template <class Wide>
struct WideSum {
  Wide real = 0;
  Wide imaginary = 0;
  double magnitudes = 0;

  void add(double left, double right) {
    real += Wide{left} * right;
    magnitudes += std::abs(left * right);
  }
  void add(Scalar left, Scalar right) {
    real += Wide{left.real()} * right.real() - Wide{left.imag()} * right.imag();
    imaginary += Wide{left.real()} * right.imag() + Wide{left.imag()} * right.real();
    magnitudes += one_norm(left) * one_norm(right);
  }
};

// Without the recovery of infinities that std::complex attempts, and with a real scalar kept real.
template <class Wide>
std::complex<Wide> times(Scalar scalar, std::complex<Wide> value) {
  const Wide real = scalar.real();
  const Wide imaginary = scalar.imag();
  if (imaginary == 0) return {real * value.real(), real * value.imag()};
  return {real * value.real() - imaginary * value.imag(), real * value.imag() + imaginary * value.real()};
}

}  // namespace ksweep

// Most of BLAS is one shape: an output that is a sum of scaled products of structured matrices.
#pragma once

#include <optional>
#include <vector>

#include "function/problem.hpp"

namespace ksweep {

// An operand as it was before the call, perhaps transposed or conjugated.
struct Factor {
  OperandId operand;
  bool transposed = false;
  bool conjugated = false;

  Factor transpose() const { return {operand, !transposed, conjugated}; }
  Factor conjugate() const { return {operand, transposed, !conjugated}; }
  Factor adjoint() const { return transpose().conjugate(); }
};

// The sizes and diagonals of a factor, with a symmetric matrix's missing triangle counted in.
struct Extent {
  int64_t rows;
  int64_t columns;
  int64_t below;
  int64_t above;

  Extent(const Shape& shape, bool transposed);
  int64_t first_in(int64_t row) const { return std::clamp<int64_t>(row - below, 0, columns); }
  int64_t end_in(int64_t row) const { return std::min(columns, row + above + 1); }
  int64_t longest_row() const { return std::min(columns, below + above + 1); }
};

// scalar * left * right, scalar * left, or the scalar alone.
struct Term {
  Scalar scalar;
  std::optional<Factor> left{};
  std::optional<Factor> right{};
  // Reference BLAS skips most terms whose scalar is 0, but scal and rot multiply, and so keep NaN.
  bool multiplies_by_zero = false;

  bool is_active() const { return scalar != 0.0; }
  // The most products that one element of the term sums.
  int64_t length(OperandValues operands) const;
};

// Only the elements that the output stores are meant. A term with one factor stores the same ones.
struct Equation {
  OperandId output;
  std::vector<Term> terms;
};

inline double one_norm(Scalar value) { return std::abs(value.real()) + std::abs(value.imag()); }
inline double one_norm(double value) { return std::abs(value); }

}  // namespace ksweep

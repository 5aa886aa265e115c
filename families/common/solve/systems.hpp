#pragma once

#include "families/common/product/views.hpp"

namespace ksweep {

// triangle * X = alpha * sides, with one system in each column. A triangle on the right is that problem transposed.
struct Systems {
  MatrixView triangle;
  MatrixView sides;
  Scalar alpha;

  const ElementType& type() const { return *sides.operand().type; }
  int64_t order() const { return sides.extent().rows; }
  int64_t count() const { return sides.extent().columns; }
  bool is_lower() const { return triangle.extent().above == 0; }
};

// X, as the library gave it.
class Solution : public MatrixView {
 public:
  Solution(const Elements& x, bool is_transposed)
      : MatrixView(is_transposed ? MatrixView(x).transpose() : MatrixView(x)), is_transposed_(is_transposed) {}

  void compare(Tally& tally, int64_t unknown, int64_t system, Scalar got, WideScalar expected, double bound) const {
    tally.compare(is_transposed_ ? system : unknown, is_transposed_ ? unknown : system, got, expected, bound);
  }

 private:
  bool is_transposed_;
};

}  // namespace ksweep

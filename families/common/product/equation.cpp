#include "families/common/product/equation.hpp"

namespace ksweep {

Extent::Extent(const Shape& shape, bool transposed)
    : rows(shape.rows), columns(shape.columns), below(shape.below), above(shape.above) {
  if (shape.symmetry != Symmetry::none) below = above = std::max(below, above);
  if (!transposed) return;
  std::swap(rows, columns);
  std::swap(below, above);
}

int64_t Term::length(OperandValues operands) const {
  if (!right) return 1;
  return std::min(Extent(operands[left->operand].shape, left->transposed).longest_row(),
                  Extent(operands[right->operand].shape, !right->transposed).longest_row());
}

}  // namespace ksweep

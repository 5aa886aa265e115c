#include "families/common/product/cancellation.hpp"

namespace ksweep {
namespace {

// A factor with the terms of each sum along a row.
class RowsOfTerms {
 public:
  RowsOfTerms(OperandValues inputs, const Factor& factor)
      : operand_(inputs[factor.operand]),
        extent_(operand_.shape, factor.transposed),
        lines_are_rows_(operand_.shape.by_rows != factor.transposed) {}

  int64_t rows() const { return extent_.rows; }
  double get(int64_t row, int64_t term) const { return operand_.get(place_of(row, term)).real(); }
  void set(int64_t row, int64_t term, double value) const { operand_.set(place_of(row, term), value); }

 private:
  int64_t place_of(int64_t row, int64_t term) const {
    return lines_are_rows_ ? row * extent_.columns + term : term * extent_.rows + row;
  }

  Elements operand_;
  Extent extent_;
  bool lines_are_rows_;
};

}  // namespace

void add_cancelling_terms(const Term& product, OperandValues inputs, const ElementType& sums, RandomStream& rng) {
  const int64_t terms = product.length(inputs);
  const double large = cancelling_term(*inputs[product.left->operand].type, sums, terms);
  if (large == 0 || !product.is_active() || product.left->operand == product.right->operand) return;
  const RowsOfTerms left(inputs, *product.left);
  const RowsOfTerms right(inputs, product.right->transpose());
  if (left.rows() == 0 || right.rows() == 0) return;
  const auto plant = [&](const RowsOfTerms& factor, double first, double last) {
    for (int64_t row = 0; row < factor.rows(); ++row) {
      const double sign = rng.one_in(2) ? 1 : -1;
      factor.set(row, 0, sign * first);
      factor.set(row, terms - 1, sign * last);
    }
  };
  plant(left, large, large);
  plant(right, 1, -1);

  // An output of few elements could have only even sums. Every term is odd or 0, so one more or less changes that.
  const auto has_term = [&](int64_t term) { return left.get(0, term) * right.get(0, term) != 0; };
  bool is_odd = false;
  for (int64_t term = 1; term < terms - 1; ++term) is_odd ^= has_term(term);
  if (is_odd) return;
  left.set(0, 1, has_term(1) ? 0 : 1);
  if (right.get(0, 1) == 0) right.set(0, 1, 1);
}

}  // namespace ksweep

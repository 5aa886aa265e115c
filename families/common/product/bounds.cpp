#include "families/common/product/bounds.hpp"

#include <limits>

#include "families/common/chunks.hpp"

namespace ksweep {
namespace {

double length_of(const EquationView& equation) {
  int64_t length = 0;
  for (const auto& [term, left, right] : equation.terms) {
    if (!term->is_active()) continue;
    length += right ? std::min(left->extent().longest_row(), right->transpose().extent().longest_row()) : 1;
  }
  return static_cast<double>(length);
}

}  // namespace

ElementBound::ElementBound(const EquationView& equation, const Tolerance& tolerance)
    : length_(length_of(equation)), sum_(0, false, 0, false), term_error_(tolerance.term_error) {
  const ElementType& type = *equation.output.operand().type;
  // Storing may truncate. Scaling in a narrow type rounds the sum, the scalar and their product before that.
  const ElementType& last = tolerance.scaled_in != nullptr ? *tolerance.scaled_in : type;
  largest_ = std::min(last.largest(), tolerance.sums->largest());
  const bool is_copy =
      length_ <= 1 && term_error_ == 0 && std::ranges::all_of(equation.terms, [](const TermView& view) {
        return !view.term->is_active() || (!view.right && view.term->scalar == 1.0);
      });
  if (tolerance.exact || (is_copy && !tolerance.flushes_subnormals)) return;
  sum_ = SumBound(length_, type.is_complex(), tolerance.sums->unit_roundoff(), tolerance.errors_correlate);
  if (last.digits < tolerance.sums->digits)
    final_rounding_ = (tolerance.scaled_in != nullptr ? 5 : 2) * last.unit_roundoff();

  double spread = 0;
  double summand_weight = 0;
  for (const auto& [term, left, right] : equation.terms) {
    if (!term->is_active()) continue;
    if (!right) summand_weight += one_norm(term->scalar);
    const double partners =
        right ? magnitude_range(left->operand()).largest / 2 + magnitude_range(right->operand()).largest / 2 : 0;
    spread =
        std::max(spread, std::min((1 + one_norm(term->scalar)) * (1 + partners), std::numeric_limits<double>::max()));
  }
  // The scalar may be applied to either factor first, and what underflows there is multiplied by the other.
  const auto lost_in = [&](const ElementType& format) {
    return tolerance.flushes_subnormals ? format.smallest_normal() : format.smallest_subnormal();
  };
  underflow_ = lost_in(type) + lost_in(*tolerance.sums) * spread * (length_ + 1) * 4 * type.parts;
  // A flushed C is lost times beta.
  if (tolerance.flushes_subnormals) underflow_ += lost_in(type) * summand_weight;
  if (tolerance.scaled_in != nullptr) underflow_ += lost_in(*tolerance.scaled_in) * spread * 4;
}

}  // namespace ksweep

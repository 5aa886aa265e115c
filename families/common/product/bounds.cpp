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

// The first elements can stand for all that were drawn in the same way. That can only make a bound tighter.
double largest_element(const Elements& operand, const Tolerance& tolerance) {
  constexpr int64_t sample = 1 << 16;
  if (!tolerance.has_random_inputs || operand.count() <= sample) return magnitude_range(operand).largest;
  const double largest =
      magnitude_range({operand.name, operand.type, {.rows = sample, .columns = 1}, operand.data}).largest;
  return operand.shape.unit_diagonal ? std::max(1.0, largest) : largest;
}

// Matrix units cut each product to the precision of the largest, and in that they count a subnormal factor as the least
// normal number, as cuBLAS and WMMA kernels show on Hopper.
double lost_with_subnormals(const Elements& factor, const Elements& other, const ElementType& sums) {
  const double least_normal = factor.type->smallest_normal();
  if (factor.type->part_bytes >= sizeof(float) || factor.type->digits >= sums.digits ||
      magnitude_range(factor).least >= least_normal)
    return 0;
  return 2 * sums.unit_roundoff() * least_normal * std::max(least_normal, magnitude_range(other).largest);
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
  double cut = 0;
  for (const auto& [term, left, right] : equation.terms) {
    if (!term->is_active()) continue;
    if (!right) summand_weight += one_norm(term->scalar);
    if (right && tolerance.cuts_subnormal_products) {
      cut += one_norm(term->scalar) * (lost_with_subnormals(left->operand(), right->operand(), *tolerance.sums) +
                                       lost_with_subnormals(right->operand(), left->operand(), *tolerance.sums));
    }
    const double partners =
        right ? largest_element(left->operand(), tolerance) / 2 + largest_element(right->operand(), tolerance) / 2 : 0;
    spread =
        std::max(spread, std::min((1 + one_norm(term->scalar)) * (1 + partners), std::numeric_limits<double>::max()));
  }
  // The scalar may be applied to either factor first, and what underflows there is multiplied by the other.
  const auto lost_in = [&](const ElementType& format) {
    return tolerance.flushes_subnormals ? format.smallest_normal() : format.smallest_subnormal();
  };
  underflow_ = lost_in(type) + lost_in(*tolerance.sums) * spread * (length_ + 1) * 4 * type.parts;
  underflow_ += cut * length_;
  // A flushed C is lost times beta.
  if (tolerance.flushes_subnormals) underflow_ += lost_in(type) * summand_weight;
  if (tolerance.scaled_in != nullptr) underflow_ += lost_in(*tolerance.scaled_in) * spread * 4;
}

}  // namespace ksweep

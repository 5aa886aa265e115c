#include "families/common/nonfinite.hpp"

#include <limits>

namespace ksweep {

void plant_value(std::span<const Elements> operands, double value, int64_t count, RandomStream& rng) {
  for (int64_t i = 0; i < count && !operands.empty(); ++i) {
    const Elements& operand = operands[rng.below(operands.size())];
    if (operand.count() == 0) continue;
    const int64_t at = rng.between(0, operand.count() - 1);
    const double planted = rng.one_in(2) ? value : -value;
    const Scalar old = operand.get(at);
    // A Hermitian diagonal has no imaginary parts.
    const bool is_imaginary =
        operand.type->is_complex() && operand.shape.symmetry != Symmetry::hermitian && rng.one_in(2);
    operand.set(at, is_imaginary ? Scalar(old.real(), planted) : Scalar(planted, old.imag()));
  }
}

void plant_nonfinite(std::span<const Elements> operands, RandomStream& rng) {
  if (rng.one_in(4)) return plant_value(operands, std::numeric_limits<double>::quiet_NaN(), 1, rng);
  plant_value(operands, std::numeric_limits<double>::infinity(), rng.one_in(3) ? 1 : rng.between(2, 6), rng);
}

}  // namespace ksweep

#include "families/lapack/inputs/recipe.hpp"

#include <cmath>

namespace ksweep::lapack {

Scalar Recipe::phase() const {
  if (is(MatrixKind::identity)) return 1;
  const Scalar value = number();
  if (value.imag() == 0) return value.real() < 0 ? -1 : 1;
  return value / std::sqrt(value.real() * value.real() + value.imag() * value.imag());
}

double Recipe::scale() const {
  constexpr int room_for_sums = 16;
  switch (kind_) {
    case MatrixKind::huge: return std::ldexp(1.0, type_->max_exponent - room_for_sums);
    case MatrixKind::tiny: return std::ldexp(1.0, type_->min_exponent + room_for_sums);
    case MatrixKind::subnormal: return std::ldexp(1.0, type_->min_exponent - 2);  // so that reciprocals overflow
    default: return 1;
  }
}

double Recipe::root_scale() const {
  const int exponent = type_->max_exponent / 2 - type_->digits;
  return std::ldexp(1.0, is(MatrixKind::huge) ? exponent : is(MatrixKind::tiny) ? -exponent : 0);
}

Matrix Recipe::magnitudes(int64_t count) {
  Matrix values(count, 1);
  const auto falling = [&](int64_t i, int bits) {
    return std::ldexp(between(0.5, 1), -static_cast<int>(bits * i / std::max<int64_t>(1, count - 1)));
  };
  const auto centre = [&](int64_t i) { return i < 2 || rng_->one_in(2) ? 1 : rng_->one_in(2) ? 0.5 : 0.25; };
  for (int64_t i = 0; i < count; ++i) {
    switch (kind_) {
      case MatrixKind::identity: values[i] = 1; break;
      case MatrixKind::zero: break;
      case MatrixKind::ill_conditioned: values[i] = falling(i, type_->digits / 2); break;
      case MatrixKind::graded: values[i] = falling(i, type_->digits + 4); break;
      case MatrixKind::widely_graded: values[i] = falling(i, wide_range()); break;
      case MatrixKind::low_rank: values[i] = 2 * (i + 1) > count ? 0 : between(0.25, 1); break;
      case MatrixKind::repeated: values[i] = centre(i); break;
      case MatrixKind::clustered:
        values[i] = centre(i);
        values[i] *= 1 - std::ldexp(type_->unit_roundoff(), static_cast<int>(rng_->below(9)));
        break;
      default: values[i] = between(0.25, 1);
    }
  }
  if (is(MatrixKind::singular) && count > 0) values[facts.bad_column.emplace(rng_->between(0, count - 1))] = 0;
  return values;
}

std::vector<int64_t> Recipe::block_starts(int64_t count) const {
  std::vector<int64_t> starts(count);
  const int64_t sure_cut = is(MatrixKind::block_diagonal) && count > 1 ? rng_->between(1, count - 1) : 0;
  for (int64_t i = 1; i < count; ++i) {
    const bool cuts = is_diagonal() || (sure_cut > 0 && (i == sure_cut || rng_->one_in(2 + count / 2)));
    starts[i] = cuts ? i : starts[i - 1];
  }
  return starts;
}

}  // namespace ksweep::lapack

#include "common/half.hpp"

#include <algorithm>
#include <cmath>

namespace ksweep::plugin {
namespace {

constexpr int fraction_bits = 10;
constexpr int least_exponent = -14;

int exponent_of(double value) { return value == 0 ? least_exponent : std::max(std::ilogb(value), least_exponent); }

// In units of its last place.
double significand_of(double value) { return std::nearbyint(std::ldexp(value, fraction_bits - exponent_of(value))); }

}  // namespace

double rounded_to_half(double value) { return std::ldexp(significand_of(value), exponent_of(value) - fraction_bits); }

// The significand's leading one adds to the exponent's field.
uint16_t half_bits(double value) {
  constexpr int infinity = 0x7C00;
  constexpr int sign = 0x8000;
  const int magnitude =
      ((exponent_of(value) - least_exponent) << fraction_bits) + static_cast<int>(std::abs(significand_of(value)));
  return static_cast<uint16_t>(std::min(magnitude, infinity) + (std::signbit(value) ? sign : 0));
}

}  // namespace ksweep::plugin

#include "functions/sketch.hpp"

#include <bit>
#include <cmath>

#include "space/dice.hpp"

namespace ksweep {

std::vector<double> sketch_of(std::span<const Elements> outputs, std::optional<double> squared_bounds) {
  std::array<double, 4> sums{};
  double squares = 0;
  double terms = 0;
  double half_the_digits = 0;
  Dice signs{0};
  Chunk parts{};
  for (const auto& output : outputs) {
    if (!output.type->is_integer) half_the_digits = std::max(half_the_digits, std::sqrt(output.type->unit_roundoff()));
    const int64_t count = output.count() * output.members;
    for (int64_t at = 0; at < count; at += chunk_elements) {
      const int64_t length = std::min(chunk_elements, count - at);
      output.read(at, length, parts.data());
      for (const double part : std::span(parts).first(length * output.type->parts)) {
        if (std::isfinite(part)) squares += part * part;
        uint64_t bits = signs.next();
        for (auto& sum : sums) sum += std::bit_cast<double>(std::bit_cast<uint64_t>(part) ^ ((bits >>= 1U) << 63U));
        ++terms;
      }
    }
  }
  const auto norm = std::sqrt(squares);
  if (squared_bounds && !(std::isnormal(norm) && std::isnormal(*squared_bounds))) return {};
  // Each backend may be at its bound, in opposite directions; the signs leave that within four deviations. The sums
  // themselves are rounded to doubles.
  const double tolerance =
      squared_bounds ? 8 * std::sqrt(*squared_bounds) / norm + std::sqrt(terms) * 0x1p-49 : half_the_digits;
  std::vector<double> sketch{norm, tolerance};
  sketch.insert(sketch.end(), sums.begin(), sums.end());
  return sketch;
}

}  // namespace ksweep

#include "reports/compare/sketches.hpp"

#include <algorithm>
#include <cmath>

#include "function/sketch.hpp"

namespace ksweep {
namespace {

// Places in a sketch, which starts with the norm and the tolerance.
constexpr size_t first_sum = 2;
constexpr size_t first_interval = first_sum + sketch_sum_count;

}  // namespace

bool is_coarse_sketch(std::span<const double> sketch) {
  return sketch.size() == first_interval && sketch[0] > 0 && sketch[1] > widest_sketch_tolerance;
}

std::optional<bool> sketches_agree(std::span<const double> left, std::span<const double> right, bool are_checked) {
  if (left.size() < first_interval || right.size() < first_interval) return std::nullopt;
  const double norm = std::max(left[0], right[0]);
  const double tolerance = std::max(left[1], right[1]);
  const auto are_close = [&](size_t place, double relative) {
    const double a = left[place];
    const double b = right[place];
    // A norm that overflowed must not excuse every difference.
    return a == b || (std::isnan(a) && std::isnan(b)) ||
           (std::isfinite(relative * norm) && std::abs(a - b) <= relative * norm);
  };
  if (!are_checked && !are_close(0, std::min(tolerance, widest_sketch_tolerance))) return false;
  for (size_t i = first_sum; i < first_interval; ++i) {
    if (!are_close(i, tolerance)) return false;
  }
  for (size_t i = first_interval; left.size() == right.size() && i + 1 < left.size(); i += 2) {
    if (left[i] > right[i + 1] || right[i] > left[i + 1]) return false;
  }
  if (!are_checked && (is_coarse_sketch(left) || is_coarse_sketch(right))) return std::nullopt;
  // One NaN or Inf in the outputs hides all the rest from the sums.
  return std::isfinite(left[first_sum]) ? std::optional(true) : std::nullopt;
}

}  // namespace ksweep

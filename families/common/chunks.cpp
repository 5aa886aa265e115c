#include "families/common/chunks.hpp"

#include <bit>
#include <cmath>
#include <mutex>

#include "simd/vector_units.hpp"

namespace ksweep {
namespace {

// Magnitudes are ordered as their bits are, with Inf and NaN last, and integers compare faster.
template <int parts>
KSWEEP_VECTORISED MagnitudeRange range_of(const double* values, int64_t count) {
  constexpr auto infinity = std::bit_cast<int64_t>(std::numeric_limits<double>::infinity());
  int64_t least = infinity;
  int64_t largest = 0;
  int64_t largest_finite = 0;
#pragma omp simd reduction(min : least) reduction(max : largest, largest_finite)
  for (int64_t i = 0; i < count; ++i) {
    const double sum = parts == 1 ? values[i] : std::abs(values[2 * i]) + std::abs(values[2 * i + 1]);
    const int64_t bits = std::bit_cast<int64_t>(sum) & std::numeric_limits<int64_t>::max();
    const int64_t finite = bits < infinity ? bits : 0;
    least = bits < least ? bits : least;
    largest = bits > largest ? bits : largest;
    largest_finite = finite > largest_finite ? finite : largest_finite;
  }
  return {std::bit_cast<double>(least), std::bit_cast<double>(largest_finite), largest < infinity};
}

void widen(MagnitudeRange& range, const MagnitudeRange& other) {
  range = {std::min(range.least, other.least), std::max(range.largest, other.largest),
           range.is_all_finite && other.is_all_finite};
}

}  // namespace

MagnitudeRange magnitude_range(const double* parts, int64_t count, bool is_complex) {
  return is_complex ? range_of<2>(parts, count) : range_of<1>(parts, count);
}

MagnitudeRange magnitude_range(const Elements& operand) {
  const bool is_complex = operand.type->is_complex();
  const bool is_hermitian = is_complex && operand.shape.symmetry == Symmetry::hermitian;
  MagnitudeRange all;
  if (operand.shape.unit_diagonal && operand.shape.rows > 0) all = {1, 1};
  std::mutex mutex;
  in_parallel(is_hermitian ? operand.shape.lines() : operand.count(), operand.count(), [&](int64_t begin, int64_t end) {
    MagnitudeRange share;
    if (is_hermitian) {
      operand.for_each_run(begin, end, [&](const Line& run, double* parts) {
        if (const int64_t diagonal = run.index - run.first; diagonal >= 0 && diagonal < run.count)
          parts[2 * diagonal + 1] = 0;
        widen(share, magnitude_range(parts, run.count, true));
      });
    } else {
      for_each_chunk(operand, begin, end, [&](int64_t /*at*/, int64_t count, const double* parts) {
        widen(share, magnitude_range(parts, count, is_complex));
      });
    }
    const std::lock_guard lock(mutex);
    widen(all, share);
  });
  return all;
}

}  // namespace ksweep

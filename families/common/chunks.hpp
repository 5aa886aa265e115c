// Passes over all of an operand's elements, where their places do not matter.
#pragma once

#include <limits>

#include "base/parallel.hpp"
#include "operands/elements.hpp"

namespace ksweep {

// Calls visit(at, count, parts) on pieces of the elements in [begin, end) of the compact form, in order.
template <class Visit>
void for_each_chunk(const Elements& operand, int64_t begin, int64_t end, Visit&& visit) {
  alignas(64) Chunk parts;  // NOLINT(cppcoreguidelines-pro-type-member-init): written before use
  for (int64_t at = begin; at < end; at += chunk_elements) {
    const int64_t count = std::min(chunk_elements, end - at);
    operand.read(at, count, parts.data());
    visit(at, count, parts.data());
  }
}

// Replaces each real or imaginary part by change(part), perhaps on several threads.
template <class Change>
void change_parts(const Elements& operand, Change change) {
  in_parallel(operand.count(), operand.count(), [&](int64_t begin, int64_t end) {
    for_each_chunk(operand, begin, end, [&](int64_t at, int64_t count, double* parts) {
      const int64_t part_count = count * operand.type->parts;
#pragma omp simd
      for (int64_t i = 0; i < part_count; ++i) parts[i] = change(parts[i]);
      operand.write(at, count, parts);
    });
  });
}

// The range of |re| + |im| among the elements where that is finite.
struct MagnitudeRange {
  double least = std::numeric_limits<double>::infinity();
  double largest = 0;
  bool is_all_finite = true;
};

MagnitudeRange magnitude_range(const double* parts, int64_t count, bool is_complex);
// A unit diagonal counts, and the imaginary parts of a Hermitian one do not.
MagnitudeRange magnitude_range(const Elements& operand);

}  // namespace ksweep

#pragma once

#include <cstddef>
#include <cstring>

#include "simd/vector_units.hpp"

namespace ksweep {

// Copies the bits of some numbers, with +0 in place of -0.
template <class Bits>
KSWEEP_VECTORISED void copy_without_negative_zeros(const std::byte* from, size_t count, Bits negative_zero, Bits* to) {
  std::memcpy(to, from, count * sizeof(Bits));
#pragma omp simd
  for (size_t i = 0; i < count; ++i) to[i] = to[i] == negative_zero ? 0 : to[i];
}

}  // namespace ksweep

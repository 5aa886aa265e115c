// The extents that the keys Ranges and Random Ranges stand for.
#pragma once

#include "tools/hiptensor/entries.hpp"

namespace ksweep::hiptensor {

// The most entries that Lengths and the ranges may make, alone or paired with modes and strides.
inline constexpr size_t most_shapes = 500'000;

// The extents of A; for a contraction, those of A, B and D.
struct Lengths {
  Entry source;
  std::vector<Integers> tensors;
};

// `rank` counts A's modes, or for a contraction those in each of the groups M, N and K.
void append_generated_lengths(const File& file, size_t rank, std::vector<Lengths>& lengths);

}  // namespace ksweep::hiptensor

// Random words as a function of a counter and a key, so that any part of an operand can be made without the rest.
// This is Philox 4x64 (Salmon et al., "Parallel random numbers: as easy as 1, 2, 3", 2011), with seven rounds, the
// fewest that pass BigCrush. Every digest depends on it.
#pragma once

#include <array>
#include <cstdint>

namespace ksweep {

using PhiloxKey = std::array<uint64_t, 2>;
inline constexpr int64_t words_per_philox_block = 4;

// Writes the block for the counter (first, second, 0, 0).
void philox(uint64_t first, uint64_t second, PhiloxKey key, uint64_t* block);
// Writes the blocks for the counters (first, 0), (first, 4), (first, 8)... until they hold `count` words.
void philox_words(uint64_t first, PhiloxKey key, int64_t count, uint64_t* words);

}  // namespace ksweep

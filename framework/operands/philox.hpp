// Random words as a function of a counter and a key, so that any part of an operand can be made without the rest.
// This is Philox 4x64 (Salmon et al., "Parallel random numbers: as easy as 1, 2, 3", 2011), with seven rounds, the
// fewest that pass BigCrush. Every digest depends on it.
#pragma once

#include <array>
#include <cstdint>

namespace ksweep {

using PhiloxKey = std::array<uint64_t, 2>;
inline constexpr int64_t words_per_philox_block = 4;

// Writes the block for the counter (first, second, 0, 0). The words are plain variables, and each half of a product is
// its own multiplication, because g++ otherwise keeps them in memory and takes nearly twice as long.
inline void philox(uint64_t first, uint64_t second, PhiloxKey key, uint64_t* block) {
  __extension__ using Wide = unsigned __int128;
  constexpr uint64_t rounds = 7;
  constexpr PhiloxKey multipliers{0xd2e7470ee14c6c93, 0xca5a826395121157};
  constexpr PhiloxKey key_steps{0x9e3779b97f4a7c15, 0xbb67ae8584caa73b};
  uint64_t third = 0;
  uint64_t fourth = 0;
  for (uint64_t round = 0; round < rounds; ++round) {
    const auto first_high = static_cast<uint64_t>(Wide{multipliers[0]} * first >> 64U);
    const auto third_high = static_cast<uint64_t>(Wide{multipliers[1]} * third >> 64U);
    const uint64_t first_low = multipliers[0] * first;
    first = third_high ^ second ^ (key[0] + round * key_steps[0]);
    second = multipliers[1] * third;
    third = first_high ^ fourth ^ (key[1] + round * key_steps[1]);
    fourth = first_low;
  }
  block[0] = first;
  block[1] = second;
  block[2] = third;
  block[3] = fourth;
}

}  // namespace ksweep

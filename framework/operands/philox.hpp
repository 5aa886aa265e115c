// Random words as a function of a counter and a key, so that any part of an operand can be made without the rest.
// This is Philox 4x64 (Salmon et al., "Parallel random numbers: as easy as 1, 2, 3", 2011), with seven rounds, the
// fewest that pass BigCrush. Every digest depends on it.
#pragma once

#include <array>
#include <cstdint>

namespace ksweep {

using PhiloxKey = std::array<uint64_t, 2>;
using PhiloxBlock = std::array<uint64_t, 4>;

inline PhiloxBlock philox(PhiloxBlock block, PhiloxKey key) {
  __extension__ using Wide = unsigned __int128;
  constexpr int rounds = 7;
  constexpr PhiloxKey multipliers{0xd2e7470ee14c6c93, 0xca5a826395121157};
  constexpr PhiloxKey key_steps{0x9e3779b97f4a7c15, 0xbb67ae8584caa73b};
  for (int round = 0; round < rounds; ++round) {
    const Wide first = Wide{multipliers[0]} * block[0];
    const Wide second = Wide{multipliers[1]} * block[2];
    block = {static_cast<uint64_t>(second >> 64U) ^ block[1] ^ key[0], static_cast<uint64_t>(second),
             static_cast<uint64_t>(first >> 64U) ^ block[3] ^ key[1], static_cast<uint64_t>(first)};
    key = {key[0] + key_steps[0], key[1] + key_steps[1]};
  }
  return block;
}

}  // namespace ksweep

#include "simd/philox.hpp"

#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace ksweep {
namespace {

constexpr uint64_t rounds = 7;
constexpr PhiloxKey multipliers{0xd2e7470ee14c6c93, 0xca5a826395121157};
constexpr PhiloxKey key_steps{0x9e3779b97f4a7c15, 0xbb67ae8584caa73b};

#ifdef __x86_64__
// Vector units multiply only 32 bits by 32, which pays from eight lanes on. Compilers do not find this form.
using Words = uint64_t __attribute__((vector_size(64)));

struct WideProduct {
  Words high;
  Words low;
};

[[gnu::target("avx512f")]] inline Words low_halves_times(Words left, uint64_t right) {
  return reinterpret_cast<Words>(
      _mm512_maskz_mul_epu32(0xFF, reinterpret_cast<__m512i>(left), reinterpret_cast<__m512i>(Words{} + right)));
}

[[gnu::target("avx512f")]] inline WideProduct wide_product(Words left, uint64_t right) {
  constexpr uint64_t low_half = 0xFFFF'FFFF;
  const Words lowest = low_halves_times(left, right);
  const Words middle = low_halves_times(left >> 32U, right) + (lowest >> 32U);
  const Words other = low_halves_times(left, right >> 32U) + (middle & low_half);
  return {low_halves_times(left >> 32U, right >> 32U) + (middle >> 32U) + (other >> 32U),
          other << 32U | (lowest & low_half)};
}

// Makes whole groups of blocks, and returns how many words that is. Several groups at once hide the latencies.
[[gnu::target("avx512f")]] int64_t philox_with_avx512(uint64_t counter, PhiloxKey key, int64_t count, uint64_t* words) {
  constexpr int64_t groups = 4;
  constexpr int64_t words_per_group = 8 * words_per_philox_block;
  struct Blocks {
    Words first, second, third, fourth;
  };
  int64_t done = 0;
  while (done + groups * words_per_group <= count) {
    std::array<Blocks, groups> all{};
    for (int64_t group = 0; group < groups; ++group) {
      all[group].first += counter;
      all[group].second = Words{0, 4, 8, 12, 16, 20, 24, 28} + static_cast<uint64_t>(done + group * words_per_group);
    }
#pragma GCC unroll 7
    for (uint64_t round = 0; round < rounds; ++round) {
#pragma GCC unroll 4
      for (Blocks& blocks : all) {
        const WideProduct left = wide_product(blocks.first, multipliers[0]);
        const WideProduct right = wide_product(blocks.third, multipliers[1]);
        blocks = {right.high ^ blocks.second ^ (key[0] + round * key_steps[0]), right.low,
                  left.high ^ blocks.fourth ^ (key[1] + round * key_steps[1]), left.low};
      }
    }
#pragma GCC unroll 4
    for (const Blocks& blocks : all) {
      const Words early_front = __builtin_shufflevector(blocks.first, blocks.second, 0, 8, 1, 9, 2, 10, 3, 11);
      const Words early_back = __builtin_shufflevector(blocks.third, blocks.fourth, 0, 8, 1, 9, 2, 10, 3, 11);
      const Words late_front = __builtin_shufflevector(blocks.first, blocks.second, 4, 12, 5, 13, 6, 14, 7, 15);
      const Words late_back = __builtin_shufflevector(blocks.third, blocks.fourth, 4, 12, 5, 13, 6, 14, 7, 15);
      const Blocks in_order{__builtin_shufflevector(early_front, early_back, 0, 1, 8, 9, 2, 3, 10, 11),
                            __builtin_shufflevector(early_front, early_back, 4, 5, 12, 13, 6, 7, 14, 15),
                            __builtin_shufflevector(late_front, late_back, 0, 1, 8, 9, 2, 3, 10, 11),
                            __builtin_shufflevector(late_front, late_back, 4, 5, 12, 13, 6, 7, 14, 15)};
      std::memcpy(words + done, &in_order, sizeof in_order);
      done += words_per_group;
    }
  }
  return done;
}
#endif

}  // namespace

// The words are plain variables, and each half of a product is its own multiplication, because g++ otherwise keeps them
// in memory and takes nearly twice as long.
void philox(uint64_t first, uint64_t second, PhiloxKey key, uint64_t* block) {
  __extension__ using Wide = unsigned __int128;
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

void philox_words(uint64_t first, PhiloxKey key, int64_t count, uint64_t* words) {
  int64_t done = 0;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) done = philox_with_avx512(first, key, count, words);
#endif
  for (; done < count; done += words_per_philox_block) philox(first, static_cast<uint64_t>(done), key, words + done);
}

}  // namespace ksweep

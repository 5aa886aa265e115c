#include "simd/checksum.hpp"

#include <cstring>

#include "simd/vector_units.hpp"

namespace ksweep {
namespace {

constexpr uint64_t word_step = 0x9e3779b97f4a7c15U;

// The last step of SplitMix64, which gives each word another one.
inline uint64_t scrambled(uint64_t word) {
  word = (word ^ (word >> 30U)) * 0xbf58476d1ce4e5b9U;
  word = (word ^ (word >> 27U)) * 0x94d049bb133111ebU;
  return word ^ (word >> 31U);
}

KSWEEP_VECTORISED uint64_t sum_of_words(const std::byte* bytes, size_t count, uint64_t key) {
  uint64_t sum = 0;
  for (size_t i = 0; i < count; ++i, key += word_step) {
    uint64_t word = 0;
    std::memcpy(&word, bytes + i * sizeof word, sizeof word);
    sum += scrambled(word + key);
  }
  return sum;
}

}  // namespace

uint64_t checksum_of(std::span<const std::byte> bytes, uint64_t first_word) {
  const size_t words = bytes.size() / sizeof(uint64_t);
  const uint64_t sum = sum_of_words(bytes.data(), words, first_word * word_step);
  const auto rest = bytes.subspan(words * sizeof(uint64_t));
  if (rest.empty()) return sum;
  uint64_t last = 0;
  std::memcpy(&last, rest.data(), rest.size());
  return sum + scrambled(last + (first_word + words) * word_step);
}

}  // namespace ksweep

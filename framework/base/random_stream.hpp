#pragma once

#include <cstdint>
#include <initializer_list>
#include <numeric>
#include <vector>

namespace ksweep {

// A short stream of random choices that is the same on every machine, which <random>'s distributions are not.
// This is SplitMix64 (Steele, Lea and Flood, 2014).
class RandomStream {
 public:
  RandomStream(std::initializer_list<uint64_t> keys) {
    for (const uint64_t key : keys) state_ = next() ^ key;
  }

  uint64_t next() {
    uint64_t mixed = state_ += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ (mixed >> 30U)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111ebU;
    return mixed ^ (mixed >> 31U);
  }
  uint64_t below(uint64_t limit) { return next() % limit; }
  int64_t between(int64_t first, int64_t last) {
    return first + static_cast<int64_t>(below(static_cast<uint64_t>(last - first) + 1));
  }
  bool one_in(uint64_t odds) { return below(odds) == 0; }
  template <class Item>
  const Item& pick(const std::vector<Item>& items) {
    return items[below(items.size())];
  }

 private:
  uint64_t state_ = 0;
};

// A multiplier near `start` that permutes the numbers below `modulus`.
inline uint64_t coprime_from(uint64_t start, uint64_t modulus) {
  while (std::gcd(start, modulus) != 1) ++start;
  return start;
}

}  // namespace ksweep

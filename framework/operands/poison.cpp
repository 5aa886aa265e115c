#include "operands/poison.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <mutex>

#include "base/parallel.hpp"
#include "base/random_stream.hpp"

namespace ksweep {

bool is_same_nan(double left, double right) {
  constexpr uint64_t payload = (uint64_t{1} << 51U) - 1;
  return std::isnan(left) && std::isnan(right) &&
         ((std::bit_cast<uint64_t>(left) ^ std::bit_cast<uint64_t>(right)) & payload) == 0;
}

Poison::Poison(const ElementType& type, size_t operand_number) : type_(&type) {
  RandomStream rng{operand_number};
  for (size_t at = 0; at < period; at += type.part_bytes) {
    const uint64_t bits = type.nan_bits | ((rng.next() | 1U) & type.payload_bits);
    std::memcpy(&pattern_[at], &bits, type.part_bytes);
  }
  std::memcpy(&pattern_[period], pattern_.data(), period);
}

const Poison& Poison::of(const ElementType& type, size_t operand_number) {
  thread_local std::map<std::pair<ksweep_type, size_t>, Poison> patterns;
  return patterns.try_emplace({type.abi, operand_number}, type, operand_number).first->second;
}

void Poison::fill(std::byte* base, size_t begin, size_t end) const {
  if (end - begin <= period) {
    std::memcpy(base + begin, element(begin), end - begin);
    return;
  }
  const auto length = static_cast<int64_t>(end - begin);
  in_parallel(length, length / 8, [&](int64_t first, int64_t last) {
    for (size_t at = begin + first; at < begin + last; at += period) {
      std::memcpy(base + at, element(at), std::min(period, begin + last - at));
    }
  });
}

std::optional<size_t> Poison::first_change(const std::byte* base, size_t begin, size_t end) const {
  const auto length = static_cast<int64_t>(end - begin);
  std::optional<size_t> change;
  std::mutex mutex;
  in_parallel(length, length / 8, [&](int64_t first, int64_t last) {
    for (size_t at = begin + first; at < begin + last; at += period) {
      const size_t bytes = std::min(period, begin + last - at);
      if (std::memcmp(base + at, element(at), bytes) == 0) continue;
      const auto place = static_cast<size_t>(std::mismatch(base + at, base + at + bytes, element(at)).first - base);
      const std::lock_guard lock(mutex);
      change = std::min(place, change.value_or(place));
      return;
    }
  });
  return change;
}

std::vector<size_t> Poison::places_of(double nan, size_t begin, size_t end) const {
  std::vector<size_t> places;
  // Half precision has too few payloads to tell places apart.
  if (type_->part_bytes < sizeof(float)) return places;
  for (size_t first = begin; first < std::min(end, begin + period); first += type_->part_bytes) {
    double poison = 0;
    type_->load(element(first), 1, &poison);
    if (!is_same_nan(poison, nan)) continue;
    for (size_t at = first; at < end; at += period) places.push_back(at - at % type_->bytes());
  }
  return places;
}

}  // namespace ksweep

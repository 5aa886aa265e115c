#include "operands/elements.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cmath>
#include <cstring>

#include "operands/tensor_layout.hpp"
#include "simd/vector_units.hpp"

namespace ksweep {
namespace {

template <class Bits>
KSWEEP_VECTORISED void copy_without_negative_zeros(const std::byte* from, size_t count, Bits negative_zero, Bits* to) {
  std::memcpy(to, from, count * sizeof(Bits));
#pragma omp simd
  for (size_t i = 0; i < count; ++i) to[i] = to[i] == negative_zero ? 0 : to[i];
}

// Works on the bits, with no conversion: a digest runs on one thread, and takes much of the time of a huge case.
template <class Bits>
void hash_without_negative_zeros(XXH3_state_t& state, std::span<const std::byte> bytes, Bits negative_zero) {
  std::array<Bits, 2048> parts;  // NOLINT(cppcoreguidelines-pro-type-member-init): written before use
  for (size_t at = 0; at < bytes.size(); at += sizeof parts) {
    const size_t count = std::min(sizeof parts, bytes.size() - at) / sizeof(Bits);
    copy_without_negative_zeros(&bytes[at], count, negative_zero, parts.data());
    XXH3_64bits_update(&state, parts.data(), count * sizeof(Bits));
  }
}

}  // namespace

std::string Elements::name_of(int64_t row, int64_t column) const {
  if (tensor != nullptr) {
    const auto indices = tensor->indices_of(first_in_tensor + row + column * shape.rows);
    return indices.empty() ? name : fmt::format("{}({})", name, fmt::join(indices, ","));
  }
  if (shape.is_vector) return fmt::format("{}({})", name, row);
  return shape.is_scalar ? name : fmt::format("{}({},{})", name, row, column);
}

uint64_t digest_of(std::span<const Elements> operands) {
  XXH3_state_t state;
  XXH3_64bits_reset(&state);
  for (const auto& operand : operands) {
    const ElementType& type = *operand.type;
    const std::span bytes(operand.data, static_cast<size_t>(operand.count() * operand.members) * type.bytes());
    switch (type.part_bytes) {
      case 1: hash_without_negative_zeros<uint8_t>(state, bytes, type.negative_zero_bits); break;
      case 2: hash_without_negative_zeros<uint16_t>(state, bytes, type.negative_zero_bits); break;
      case 4: hash_without_negative_zeros<uint32_t>(state, bytes, type.negative_zero_bits); break;
      case 8: hash_without_negative_zeros<uint64_t>(state, bytes, type.negative_zero_bits); break;
      default: throw UnsupportedType(type, "the digest");
    }
  }
  return XXH3_64bits_digest(&state);
}

uint64_t hash_of(std::span<const std::byte> bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace ksweep

#include "operands/elements.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cmath>
#include <functional>
#include <vector>

#include "base/parallel.hpp"
#include "operands/tensor_layout.hpp"
#include "simd/negative_zeros.hpp"

namespace ksweep {
namespace {

// XXH3 adds what each KiB gives to its accumulators, and then scrambles those. So threads can work out what the blocks
// give. This takes the first blocks of a long input into a fresh state, and returns the bytes that are left.
template <class Bits>
std::span<const std::byte> hash_in_parallel(XXH3_state_t& state, std::span<const std::byte> bytes, Bits negative_zero) {
  constexpr size_t stripes = (sizeof XXH3_kSecret - XXH_STRIPE_LEN) / XXH_SECRET_CONSUME_RATE;
  constexpr size_t block_bytes = stripes * XXH_STRIPE_LEN;
  constexpr size_t blocks = 1 << 14;
  if (state.totalLen > 0 || bytes.size() <= (blocks + 1) * block_bytes) return bytes;
  struct alignas(XXH_STRIPE_LEN) Sums {
    std::array<uint64_t, XXH_ACC_NB> lanes;
  };
  std::vector<Sums> given(blocks);
  // The end of the hash reads the last bytes again, so some must be left.
  for (; bytes.size() > (blocks + 1) * block_bytes; bytes = bytes.subspan(blocks * block_bytes)) {
    in_parallel(blocks, blocks * block_bytes, [&](int64_t begin, int64_t end) {
      std::array<Bits, block_bytes / sizeof(Bits)> parts{};
      for (int64_t block = begin; block < end; ++block) {
        copy_without_negative_zeros(&bytes[block * block_bytes], parts.size(), negative_zero, parts.data());
        Sums sums{};
        for (size_t i = 0; i < stripes; ++i) {
          XXH3_accumulate_512(sums.lanes.data(), &parts[i * parts.size() / stripes],
                              XXH3_kSecret + i * XXH_SECRET_CONSUME_RATE);
        }
        given[block] = sums;
      }
    });
    for (const Sums& sums : given) {
      std::transform(sums.lanes.begin(), sums.lanes.end(), state.acc, state.acc, std::plus());
      XXH3_scrambleAcc(state.acc, XXH3_kSecret + sizeof XXH3_kSecret - XXH_STRIPE_LEN);
    }
    state.totalLen += blocks * block_bytes;
  }
  return bytes;
}

// Works on the bits, with no conversion.
template <class Bits>
void hash_without_negative_zeros(XXH3_state_t& state, std::span<const std::byte> bytes, Bits negative_zero) {
  bytes = hash_in_parallel(state, bytes, negative_zero);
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

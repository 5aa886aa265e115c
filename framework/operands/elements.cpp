#include "operands/elements.hpp"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cmath>

namespace ksweep {

std::string Elements::name_of(int64_t row, int64_t column) const {
  if (shape.is_vector) return fmt::format("{}({})", name, row);
  const bool is_single_value = shape.rows == 1 && shape.columns == 1 && name[0] >= 'a';
  return is_single_value ? name : fmt::format("{}({},{})", name, row, column);
}

std::string Elements::text_of(Scalar value) const {
  const auto part = [&](double number) -> std::string {
    if (std::isnan(number)) return "NaN";
    if (std::isinf(number)) return number > 0 ? "Inf" : "-Inf";
    const bool is_narrow = !type->is_integer && type->part_bytes <= sizeof(float);
    const bool fits = std::abs(number) <= type->largest();
    return is_narrow && fits ? fmt::format("{}", static_cast<float>(number)) : fmt::format("{}", number);
  };
  if (!type->is_complex()) return part(value.real());
  const auto imaginary = part(value.imag());
  return part(value.real()) + (imaginary.starts_with('-') ? "" : "+") + imaginary + "i";
}

uint64_t digest_of(std::span<const Elements> operands) {
  XXH3_state_t state;
  XXH3_64bits_reset(&state);
  Chunk parts;                                // NOLINT(cppcoreguidelines-pro-type-member-init): written before use
  std::array<std::byte, sizeof parts> bytes;  // NOLINT(cppcoreguidelines-pro-type-member-init): likewise
  for (const auto& operand : operands) {
    const int64_t count = operand.count() * operand.members;
    for (int64_t at = 0; at < count; at += chunk_elements) {
      const int64_t length = std::min(chunk_elements, count - at);
      const auto part_count = static_cast<size_t>(length * operand.type->parts);
      operand.read(at, length, parts.data());
      for (size_t i = 0; i < part_count; ++i) parts[i] += 0.0;
      operand.type->store(parts.data(), part_count, bytes.data());
      XXH3_64bits_update(&state, bytes.data(), part_count * operand.type->part_bytes);
    }
  }
  return XXH3_64bits_digest(&state);
}

uint64_t hash_of(std::span<const std::byte> bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace ksweep

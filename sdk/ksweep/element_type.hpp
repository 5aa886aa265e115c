// The types of operands' elements: one table for the host, plugins and families. It needs only the standard library.
//
// To add a type, give it a constant in plugin.h and a row in `element_rows` below. Code that must name each type, for
// example to find a vendor's code for it, throws UnsupportedType for the ones that it does not name.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "ksweep/plugin.h"

namespace ksweep {

namespace detail {

constexpr double power_of_two(int exponent) {
  if (exponent >= -1022) return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52U);
  return std::bit_cast<double>(uint64_t{1} << (exponent + 1074));
}

// The shortest digits that read back as a finite `number`, with an exponent only below 1e-4 and from 1e16 on.
template <class Real>
std::string shortest_text(Real number) {
  if (std::signbit(number)) return '-' + shortest_text(-number);
  std::array<char, 32> buffer{};
  std::string text(buffer.data(),
                   std::to_chars(buffer.data(), &buffer.back(), number, std::chars_format::scientific).ptr);
  const int whole_digits = std::stoi(text.substr(text.find('e') + 1)) + 1;
  if (whole_digits < -3 || whole_digits > 16) return text;
  text.resize(text.find('e'));
  std::erase(text, '.');
  if (whole_digits <= 0) return std::string("0.").append(static_cast<size_t>(-whole_digits), '0').append(text);
  const auto point = static_cast<size_t>(whole_digits);
  return point < text.size() ? text.insert(point, 1, '.') : text.append(point - text.size(), '0');
}

}  // namespace detail

// A binary floating-point number of 8 or 16 bits, for storage only. With `has_infinity` it follows IEEE 754. Without,
// the largest exponent holds numbers too, and only a code with all of its bits set is NaN, as in FP8 e4m3.
template <int exponent_bits, int fraction_bits, bool has_infinity = true>
struct SmallFloat {
  using Bits = std::conditional_t < exponent_bits + fraction_bits<8, uint8_t, uint16_t>;
  static constexpr int digits = fraction_bits + 1;
  static constexpr int bias = (1 << (exponent_bits - 1)) - 1;
  static constexpr uint32_t sign = 1U << (exponent_bits + fraction_bits);
  // The code after that of the largest number: infinity, or else NaN.
  static constexpr uint32_t overflow = sign - (has_infinity ? 1U << fraction_bits : 1U);
  static constexpr uint32_t quiet_nan = overflow | 1U << (fraction_bits - 1);

  Bits bits = 0;

  SmallFloat() = default;
  // Rounds to single precision and then to this format, each time to nearest with ties to even.
  constexpr explicit SmallFloat(double value) {
    const auto single = std::bit_cast<uint32_t>(static_cast<float>(value));
    const uint32_t magnitude = single & 0x7FFF'FFFFU;
    const uint32_t below_half = (1U << (dropped_bits - 1)) - 1;
    uint32_t code = (magnitude - bias_difference + below_half + (magnitude >> dropped_bits & 1U)) >> dropped_bits;
    if (exponent_bits < 8 && magnitude < bias_difference + (1U << 23U)) {
      // The last place of `large` is the smallest subnormal number, so the addition rounds to a multiple of that.
      constexpr float large = smallest_subnormal * 0x1p23F;
      code = std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude) + large) - std::bit_cast<uint32_t>(large);
    } else if (magnitude > bias_difference + (overflow << dropped_bits)) {
      code = magnitude > single_infinity ? quiet_nan : overflow;
    }
    bits = static_cast<Bits>(code | (single >> (31 - exponent_bits - fraction_bits) & sign));
  }
  // Exact. A NaN keeps its payload.
  constexpr explicit operator double() const {
    if constexpr (exponent_bits == 8) return std::bit_cast<float>(uint32_t{bits} << dropped_bits);
    const uint32_t code = bits & (sign - 1);
    uint32_t single = (code << dropped_bits) + bias_difference;
    if (code >= overflow) single |= single_infinity;
    if (code < 1U << fraction_bits) single = std::bit_cast<uint32_t>(static_cast<float>(code) * smallest_subnormal);
    return std::bit_cast<float>(single | (bits / sign) << 31U);
  }

 private:
  static constexpr int dropped_bits = 23 - fraction_bits;
  static constexpr uint32_t bias_difference = static_cast<uint32_t>(127 - bias) << 23U;
  static constexpr uint32_t single_infinity = 0x7F80'0000U;
  static constexpr auto smallest_subnormal = static_cast<float>(detail::power_of_two(1 - bias - fraction_bits));
};

using Float16 = SmallFloat<5, 10>;
using BFloat16 = SmallFloat<8, 7>;

// A real element has one part, and a complex one two. Arithmetic on parts is done in doubles, which hold every one of
// them exactly but for the largest 64-bit integers.
struct ElementType {
  ksweep_type abi = 0;
  std::string_view name;  // as options and reports spell it: "f32"
  char letter = 0;        // as the names of BLAS routines spell it: the 's' of sgemm. 0 if there is none
  int parts = 1;
  size_t part_bytes = 0;
  int digits = 0;        // bits of significand, or of an integer's magnitude
  int min_exponent = 0;  // the smallest normal number is 2^min_exponent
  int max_exponent = 0;  // every number is below 2^(max_exponent + 1)
  double largest_part = 0;
  bool is_integer = false;
  // The bits of a part. `nan_bits` with any odd choice of `payload_bits` is NaN, and signalling if the type has such.
  // An integer has no NaN, and all of its bits count as payload.
  uint64_t nan_bits = 0;
  uint64_t payload_bits = 0;
  uint64_t negative_zero_bits = 0;  // 0 if there is only one zero
  // Convert `count` parts. The two arrays must not overlap. An integer type must be able to hold what it is given.
  void (*load)(const std::byte* from, size_t count, double* to) = nullptr;
  void (*store)(const double* from, size_t count, std::byte* to) = nullptr;

  constexpr bool is_complex() const { return parts == 2; }
  constexpr size_t bytes() const { return part_bytes * static_cast<size_t>(parts); }
  constexpr double unit_roundoff() const { return detail::power_of_two(-digits); }
  constexpr double smallest_subnormal() const { return detail::power_of_two(min_exponent - digits + 1); }
  constexpr double smallest_normal() const { return detail::power_of_two(min_exponent); }
  constexpr double largest() const { return largest_part; }
  // The type of one part, and the complex type with such parts. The second throws UnsupportedType if there is none.
  constexpr const ElementType& real() const { return with_parts(1); }
  constexpr const ElementType& complex() const { return with_parts(2); }

  // One element in memory. A real type drops the imaginary part.
  std::complex<double> read(const void* element) const {
    std::array<double, 2> value{};
    load(static_cast<const std::byte*>(element), static_cast<size_t>(parts), value.data());
    return {value[0], value[1]};
  }
  void write(std::complex<double> value, void* element) const {
    const std::array both{value.real(), value.imag()};
    store(both.data(), static_cast<size_t>(parts), static_cast<std::byte*>(element));
  }
  // What one part holds after `value` is stored in it.
  double round(double value) const {
    std::array<std::byte, sizeof(double)> part{};
    store(&value, 1, part.data());
    load(part.data(), 1, &value);
    return value;
  }
  // The shortest text that reads back as the same element.
  std::string text_of(std::complex<double> value) const {
    if (!is_complex()) return text_of_part(value.real());
    const auto imaginary = text_of_part(value.imag());
    return text_of_part(value.real()) + (imaginary.starts_with('-') ? "" : "+") + imaginary + "i";
  }

 private:
  constexpr const ElementType& with_parts(int count) const;
  std::string text_of_part(double number) const {
    if (std::isnan(number)) return "NaN";
    if (std::isinf(number)) return number > 0 ? "Inf" : "-Inf";
    const bool fits_single = !is_integer && part_bytes <= sizeof(float) && std::abs(number) <= largest();
    return fits_single ? detail::shortest_text(static_cast<float>(number)) : detail::shortest_text(number);
  }
};

// Says that a type is not in the table, or that `user` ("the builtin kernels") cannot handle it.
struct UnsupportedType : std::invalid_argument {
  explicit UnsupportedType(ksweep_type abi) : invalid_argument("unknown element type " + std::to_string(abi)) {}
  UnsupportedType(const ElementType& type, std::string_view user)
      : invalid_argument(std::string(user).append(" cannot handle elements of type ").append(type.name)) {}
};

namespace detail {

// Calls convert(i) for each i below `count`. Compilers vectorise a loop of fixed length even at -O2.
template <class Convert>
[[gnu::always_inline]] inline void in_blocks(size_t count, Convert convert) {
  constexpr size_t block = 16;
  size_t done = 0;
  for (; count - done >= block; done += block) {
    for (size_t i = 0; i < block; ++i) convert(done + i);
  }
  for (; done < count; ++done) convert(done);
}

template <class Part>
void load_parts(const std::byte* __restrict from, size_t count, double* __restrict to) {
  in_blocks(count, [=](size_t i) {
    Part part{};
    std::memcpy(static_cast<void*>(&part), from + i * sizeof part, sizeof part);
    to[i] = static_cast<double>(part);
  });
}

template <class Part>
void store_parts(const double* __restrict from, size_t count, std::byte* __restrict to) {
  in_blocks(count, [=](size_t i) {
    const auto part = static_cast<Part>(from[i]);
    std::memcpy(to + i * sizeof part, &part, sizeof part);
  });
}

}  // namespace detail

// A row of the table. All that is not given follows from `Part`, the C++ type that holds one part.
template <class Part>
struct ElementRow {
  ElementType type;

  constexpr ElementRow(ksweep_type abi, std::string_view name, char letter, int parts = 1)
      : type{.abi = abi, .name = name, .letter = letter, .parts = parts, .part_bytes = sizeof(Part)} {
    type.load = detail::load_parts<Part>;
    type.store = detail::store_parts<Part>;
    constexpr uint64_t sign = uint64_t{1} << (8 * sizeof(Part) - 1);
    using Limits = std::numeric_limits<Part>;
    if constexpr (std::is_integral_v<Part>) {
      type.is_integer = true;
      type.digits = Limits::digits;
      type.max_exponent = Limits::digits - 1;
      type.largest_part = static_cast<double>(Limits::max());
      type.payload_bits = sign | (sign - 1);
      return;
    } else if constexpr (std::is_floating_point_v<Part>) {
      type.digits = Limits::digits;
      type.min_exponent = Limits::min_exponent - 1;
      type.largest_part = Limits::max();
      type.nan_bits = sign - (uint64_t{1} << (Limits::digits - 1));
    } else {
      type.digits = Part::digits;
      type.min_exponent = 1 - Part::bias;
      type.largest_part =
          static_cast<double>(std::bit_cast<Part>(static_cast<typename Part::Bits>(Part::overflow - 1)));
      type.nan_bits = Part::overflow;
    }
    type.max_exponent = static_cast<int>(std::bit_cast<uint64_t>(type.largest_part) >> 52U) - 1023;
    const uint64_t quiet_bit = uint64_t{1} << (type.digits - 2);
    type.payload_bits = (quiet_bit - 1) & ~type.nan_bits;
    type.negative_zero_bits = sign;
  }
};

// In the order of plugin.h. Both are hidden, so that a plugin never uses the table of another release.
[[gnu::visibility("hidden")]] inline constexpr std::tuple element_rows{
    ElementRow<float>(KSWEEP_TYPE_F32, "f32", 's'),    ElementRow<double>(KSWEEP_TYPE_F64, "f64", 'd'),
    ElementRow<float>(KSWEEP_TYPE_C32, "c32", 'c', 2), ElementRow<double>(KSWEEP_TYPE_C64, "c64", 'z', 2),
    ElementRow<Float16>(KSWEEP_TYPE_F16, "f16", 'h'),  ElementRow<BFloat16>(KSWEEP_TYPE_BF16, "bf16", 'b'),
    ElementRow<int8_t>(KSWEEP_TYPE_I8, "i8", 'i'),     ElementRow<int32_t>(KSWEEP_TYPE_I32, "i32", 0),
    ElementRow<int64_t>(KSWEEP_TYPE_I64, "i64", 0)};
[[gnu::visibility("hidden")]] inline constexpr auto element_types =
    std::apply([](const auto&... row) { return std::array{row.type...}; }, element_rows);

// Throws UnsupportedType for a constant that the table lacks.
constexpr const ElementType& element_type(ksweep_type abi) {
  const auto row = static_cast<size_t>(abi) - 1;
  if (row >= element_types.size()) throw UnsupportedType(abi);
  return element_types[row];
}
static_assert(std::all_of(element_types.begin(), element_types.end(),
                          [](const ElementType& type) { return element_type(type.abi).name == type.name; }));

// Null if no type has that name.
constexpr const ElementType* find_element_type(std::string_view name) {
  for (const auto& type : element_types) {
    if (type.name == name) return &type;
  }
  return nullptr;
}

// Throws std::invalid_argument if no type has that letter.
constexpr const ElementType& element_type_of_letter(char letter) {
  for (const auto& type : element_types) {
    if (letter != 0 && type.letter == letter) return type;
  }
  throw std::invalid_argument(std::string("no element type has the letter ") + letter);
}

constexpr const ElementType& ElementType::with_parts(int count) const {
  if (parts == count) return *this;
  for (const auto& type : element_types) {
    if (type.parts == count && type.digits == digits && type.largest_part == largest_part) return type;
  }
  throw UnsupportedType(*this, "complex arithmetic");
}

constexpr size_t element_size(ksweep_type abi) { return element_type(abi).bytes(); }
constexpr bool is_complex(ksweep_type abi) { return element_type(abi).is_complex(); }
constexpr ksweep_type real_type(ksweep_type abi) { return element_type(abi).real().abi; }

// Calls visit(Part{}) with the C++ type of one part, for loops that should be compiled for each type. A part converts
// to and from double by static_cast.
template <class Visit>
void with_part_type(ksweep_type abi, Visit&& visit) {
  const auto visit_if_it_is = [&]<class Part>(const ElementRow<Part>& row) {
    if (row.type.abi == abi) visit(Part{});
    return row.type.abi == abi;
  };
  if (!std::apply([&](const auto&... row) { return (visit_if_it_is(row) || ...); }, element_rows))
    throw UnsupportedType(abi);
}

}  // namespace ksweep

// Elements of the ABI's real types, held as doubles, in which every one of them and every product of two is exact.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "ksweep/element_type.hpp"

namespace ksweep::pim {

// To nearest, ties to even, in one step as an accumulator does it. ElementType::round goes through single precision.
inline double round_once(const ElementType& type, double value) {
  const auto exponent_field = static_cast<int>(std::bit_cast<uint64_t>(value) >> 52U & 0x7FFU);
  const int exponent = std::clamp(exponent_field - 1023, type.min_exponent, type.max_exponent + 1);
  // The last place of `large` is that of the result, so adding it pushes the unwanted bits out.
  const double large = 1.5 * std::bit_cast<double>(static_cast<uint64_t>(exponent + 53 - type.digits + 1023) << 52U);
  const double rounded = (value + large) - large;
  return std::copysign(std::abs(rounded) > type.largest() ? HUGE_VAL : rounded, value);
}

inline double round_to_half(double value) {
  static constexpr ElementType half = element_type(KSWEEP_TYPE_F16);
  return round_once(half, value);
}
inline double round_to_single(double value) { return static_cast<float>(value); }
inline double wrap_to_int32(double value) { return static_cast<int32_t>(static_cast<int64_t>(value)); }

// A strided matrix in the caller's memory. Its elements are real, and no wider than 32 bits.
struct MatrixView {
  void* data = nullptr;
  ksweep_type type = 0;
  int64_t origin = 0;
  int64_t row_stride = 0;
  int64_t column_stride = 0;

  MatrixView transposed() const { return {data, type, origin, column_stride, row_stride}; }

  double get(int64_t row, int64_t column) const {
    double value = 0;
    with_part_type(type, [&]<class Part>(Part) { value = static_cast<double>(at<Part>(row, column)); });
    return value;
  }

  void set(int64_t row, int64_t column, double value) const {
    if (!element_type(type).is_integer) value = round_once(element_type(type), value);
    with_part_type(type, [&]<class Part>(Part) { at<Part>(row, column) = static_cast<Part>(value); });
  }

 private:
  template <class Element>
  Element& at(int64_t row, int64_t column) const {
    return static_cast<Element*>(data)[origin + row * row_stride + column * column_stride];
  }
};

}  // namespace ksweep::pim

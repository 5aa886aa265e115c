// Elements of the ABI's real types, held as doubles, in which every one of them and every product of two is exact.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "ksweep/plugin.h"

namespace ksweep::pim {

// A 16-bit binary floating-point format.
template <int fraction_bits>
struct NarrowFloat {
  static constexpr int bias = (1 << (14 - fraction_bits)) - 1;
  static constexpr int fraction_steps = 1 << fraction_bits;
  static constexpr int infinite_exponent = 2 * bias + 1;

  static constexpr double power_of_two(int exponent) {
    return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52U);
  }
  // Subnormals share that of the least normal number.
  static int exponent_of(double value) {
    return std::clamp(static_cast<int>(std::bit_cast<uint64_t>(value) >> 52U & 0x7FFU) - 1023, 1 - bias, bias + 1);
  }

  // To nearest, ties to even: adding the large number pushes the unwanted bits out.
  static double round(double value) {
    const double large = 1.5 * power_of_two(exponent_of(value) + 52 - fraction_bits);
    const double rounded = (value + large) - large;
    return std::copysign(std::abs(rounded) >= power_of_two(bias + 1) ? HUGE_VAL : rounded, value);
  }

  static double decode(uint16_t bits) {
    const int exponent = (bits & 0x7FFF) / fraction_steps;
    const int fraction = bits % fraction_steps;
    const double finite =
        (fraction + (exponent > 0 ? fraction_steps : 0)) * power_of_two(std::max(exponent, 1) - bias - fraction_bits);
    const double magnitude = exponent < infinite_exponent ? finite : fraction == 0 ? HUGE_VAL : std::nan("");
    return bits >= 0x8000 ? -magnitude : magnitude;
  }

  static uint16_t encode(double value) {
    if (std::isnan(value)) return 0x7FFF;
    const double magnitude = std::min(std::abs(round(value)), power_of_two(bias + 1));
    const int exponent = exponent_of(magnitude);
    const auto steps = static_cast<int>(magnitude / power_of_two(exponent - fraction_bits));
    return static_cast<uint16_t>((std::signbit(value) ? 0x8000 : 0) + (exponent + bias - 1) * fraction_steps + steps);
  }
};

using Half = NarrowFloat<10>;
using BrainFloat = NarrowFloat<7>;

inline double round_to_single(double value) { return static_cast<float>(value); }
inline double wrap_to_int32(double value) { return static_cast<int32_t>(static_cast<int64_t>(value)); }

// A strided matrix in the caller's memory.
struct MatrixView {
  void* data = nullptr;
  ksweep_type type = 0;
  int64_t origin = 0;
  int64_t row_stride = 0;
  int64_t column_stride = 0;

  MatrixView transposed() const { return {data, type, origin, column_stride, row_stride}; }

  double get(int64_t row, int64_t column) const {
    switch (type) {
      case KSWEEP_TYPE_F16: return Half::decode(at<uint16_t>(row, column));
      case KSWEEP_TYPE_BF16: return BrainFloat::decode(at<uint16_t>(row, column));
      case KSWEEP_TYPE_I8: return at<int8_t>(row, column);
      case KSWEEP_TYPE_I32: return at<int32_t>(row, column);
      default: return at<float>(row, column);
    }
  }

  void set(int64_t row, int64_t column, double value) const {
    switch (type) {
      case KSWEEP_TYPE_F16: at<uint16_t>(row, column) = Half::encode(value); break;
      case KSWEEP_TYPE_BF16: at<uint16_t>(row, column) = BrainFloat::encode(value); break;
      case KSWEEP_TYPE_I32: at<int32_t>(row, column) = static_cast<int32_t>(value); break;
      default: at<float>(row, column) = static_cast<float>(value);
    }
  }

 private:
  template <class Element>
  Element& at(int64_t row, int64_t column) const {
    return static_cast<Element*>(data)[origin + row * row_stride + column * column_stride];
  }
};

}  // namespace ksweep::pim

#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "ksweep/plugin.h"

namespace ksweep {

// A type of operand element. Arithmetic on elements is done in doubles, which hold every one of them exactly.
struct ElementType {
  ksweep_type abi;
  std::string_view name;
  int parts;  // 2 if complex
  size_t part_bytes;
  int digits;        // bits of significand, or of an integer's magnitude
  int min_exponent;  // the smallest normal number is 2^min_exponent
  int max_exponent;  // every number is below 2^(max_exponent + 1)
  bool is_integer;
  // Convert `count` parts.
  void (*load)(const std::byte* from, size_t count, double* to);
  void (*store)(const double* from, size_t count, std::byte* to);

  bool is_complex() const { return parts == 2; }
  size_t bytes() const { return part_bytes * static_cast<size_t>(parts); }
  double unit_roundoff() const;
  double smallest_subnormal() const;
  double smallest_normal() const;
  double largest() const;
  // The nearest value of one part.
  double round(double value) const;
  // The shortest text that reads back as the same element.
  std::string text_of(std::complex<double> value) const;
  // The type of one part.
  const ElementType& real() const;
};

// Throws std::invalid_argument for a type that the host cannot handle.
const ElementType& element_type(ksweep_type abi);

}  // namespace ksweep

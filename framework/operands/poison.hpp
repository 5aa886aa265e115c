// What fills the memory that a function must neither use nor change.
//
// For floating-point types it is signalling NaN, so that even `c = c * 1` changes its bits. The payload varies with the
// place and the operand, so that copying one piece of poison over another shows too. A CPU's arithmetic keeps the
// payload, so a NaN in a result also tells where it was read.
#pragma once

#include <array>
#include <bit>
#include <optional>
#include <vector>

#include "ksweep/element_type.hpp"

namespace ksweep {

// For the imaginary parts of a Hermitian diagonal. Its payload fits in single precision, and no poison has it.
inline constexpr auto imaginary_diagonal_nan = std::bit_cast<double>(uint64_t{0x7FFA'AAAA'8000'0000});

// Whether both are NaN with one payload, whatever their signs and quiet bits.
bool is_same_nan(double left, double right);

class Poison {
 public:
  static const Poison& of(const ElementType& type, size_t operand_number);

  // Each acts on bytes [begin, end) of a region that starts at `base`.
  void fill(std::byte* base, size_t begin, size_t end) const;
  std::optional<size_t> first_change(const std::byte* base, size_t begin, size_t end) const;
  // The byte offsets of the elements in that range whose poison is this NaN.
  std::vector<size_t> places_of(double nan, size_t begin, size_t end) const;
  // The poison for one element, `at` bytes into a region.
  const std::byte* element(size_t at) const { return &pattern_[at % period]; }

  Poison(const ElementType& type, size_t operand_number);

 private:
  static constexpr size_t period = 4096;
  const ElementType* type_;
  std::array<std::byte, 2 * period> pattern_{};  // twice, so that any `period` bytes of it are contiguous
};

}  // namespace ksweep

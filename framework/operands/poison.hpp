// What fills the memory that a function must neither use nor change.
//
// For floating-point types it is signalling NaN, so that even `c = c * 1` changes its bits. The payload varies with the
// place and the operand, so that copying one piece of poison over another shows too.
#pragma once

#include <array>
#include <optional>

#include "operands/element_type.hpp"

namespace ksweep {

class Poison {
 public:
  static const Poison& of(const ElementType& type, size_t operand_number);

  // Each acts on bytes [begin, end) of a region that starts at `base`.
  void fill(std::byte* base, size_t begin, size_t end) const;
  std::optional<size_t> first_change(const std::byte* base, size_t begin, size_t end) const;
  // The poison for one element, `at` bytes into a region.
  const std::byte* element(size_t at) const { return &pattern_[at % period]; }

  Poison(const ElementType& type, size_t operand_number);

 private:
  static constexpr size_t period = 4096;
  std::array<std::byte, 2 * period> pattern_{};  // twice, so that any `period` bytes of it are contiguous
};

}  // namespace ksweep

// --input: the user's own operands. The host reads the files once, and leaves the values where workers find them.
#pragma once

#include "formats/arrays/array.hpp"
#include "function/problem.hpp"

namespace ksweep {

struct GivenOperand {
  std::string name;
  std::string path;
  Array array;

  // Its place among the problem's. The name may be in either case.
  std::optional<size_t> place_in(const Problem& problem) const;
};

void members(auto& wire, GivenOperand& item) { wire(item.name, item.path, item.array.extents, item.array.values); }

// Workers inherit this variable, which names a file with a list of GivenOperand.
inline constexpr const char* given_operands_variable = "KSWEEP_GIVEN_OPERANDS";

// An operand with no memory.
inline Elements outline_of(const OperandSpec& spec) {
  return {spec.name, spec.type, spec.layout.shape, nullptr, spec.batch.count, spec.tensor.get()};
}

}  // namespace ksweep

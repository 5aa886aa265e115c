// The operands of a program: their arrays, their values, and the memory around them.
#pragma once

#include "tools/reproduce/c/case_in_c.hpp"

namespace ksweep {

// The bytes of NaN on each side of memory from `allocate` that has no guard page.
inline constexpr int64_t allocated_margin = 4096;

std::string part_type_in_c(const CaseInC& subject, const OperandSpec& spec);
// Whether a program can list all the inputs, and whether any is long enough for a loop to be shorter.
bool can_list_inputs(const CaseValues& values);
bool has_long_input(const CaseValues& values);

// `fault` is what the program is to show; a pass for a case that only comes before or beside that.
CodeParts operands_in_c(const CaseInC& subject, const ProgramStyle& style, const Outcome& fault);
// The definition of `allocate`. With `is_reused`, `taken = 0` makes it give the same blocks again.
std::string allocator_in_c(Guard guard, bool is_reused);

}  // namespace ksweep

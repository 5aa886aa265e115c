// What the backtrace of a crash or hang says about the place of its fault.
#pragma once

#include "results/records.hpp"

namespace ksweep {

// The functions of the catalogue that its symbols are named after, the innermost first: zgemv for zgemv_n_HASWELL.
const std::vector<std::string>& routines_in(const Outcome& outcome);

// The instruction that crashed, as a library and an offset; empty if the backtrace does not tell.
std::string instruction_of(const Outcome& outcome);

// Whether the two have one symptom and, if they went outside an operand, the same one in the same routine. A signal is
// not at the place of an exit.
bool are_at_one_place(const Outcome& one, const Outcome& other);
// Whether both went outside an operand, in routines that are known to differ.
bool are_in_two_routines(const Outcome& one, const Outcome& other);

}  // namespace ksweep

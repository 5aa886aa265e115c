#pragma once

#include <span>

#include "tools/reproduce/values/given_operands.hpp"

namespace ksweep {

// Gives the sizes that the case does not name the values with which its operands fit the given ones, and resolves
// `problem` for that. Throws UsageError if there are none.
Case sized_for(std::span<const GivenOperand> given, const Function& function, Case subject, Problem& problem);

}  // namespace ksweep

#pragma once

#include "family/family_info.hpp"
#include "function/function.hpp"

namespace ksweep {

// Gives the function the family's options, followed by those that every function has. Throws UsageError.
void add_family_options(const FamilyFunction& info, Function& function);

}  // namespace ksweep

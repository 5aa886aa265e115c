#pragma once

#include "family/family_info.hpp"
#include "function/function.hpp"

namespace ksweep {

// A function that a family describes, like those that are built in. Throws if the description is wrong.
Function function_from(const FamilyInfo& family, const FamilyFunction& info);

}  // namespace ksweep

// The families from outside the program that this process's catalogue has.
#pragma once

#include "family/family_info.hpp"

namespace ksweep {

// Adds the family's functions to the catalogue, unless that was done before. It runs none of the family's code. Throws
// UsageError, naming the function and the part of it that is wrong.
void add_family(const FamilyInfo& family);

// In the order in which they were added.
const std::vector<FamilyInfo>& added_families();

}  // namespace ksweep

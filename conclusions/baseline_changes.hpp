// What a run shows of the faults that its baseline lists.
#pragma once

#include <set>

#include "findings/investigator.hpp"

namespace ksweep {

// Counts the failures that the baseline expects, and adds a surprise for each entry whose fault is gone or much worse.
// The other failures of an `undecided` function are only counted.
void compare_with_entries(const Investigator& investigator, const BackendRecord& backend,
                          const std::set<std::string>& undecided, EndRecord& end);

}  // namespace ksweep

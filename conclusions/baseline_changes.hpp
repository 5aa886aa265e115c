// What a run shows of the faults that its baseline lists.
#pragma once

#include "findings/investigator.hpp"

namespace ksweep {

// A member of Concluder, which describes it.
void compare_with_entries(const Investigator& investigator, const BackendRecord& backend, EndRecord& end);

}  // namespace ksweep

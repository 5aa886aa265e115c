// From the causes of a run to the entries of a baseline.
#pragma once

#include "findings/conclusions.hpp"

namespace ksweep {

// These are members of Concluder, which describes them.
void set_aside_entries(Baseline& baseline, const BackendRecord& backend, const FunctionNames& names);
std::vector<KnownFault> entries_of(const Investigator& investigator, const EntryContext& context);

}  // namespace ksweep

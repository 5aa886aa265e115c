// From the entries of a baseline to causes.
#pragma once

#include "findings/investigator.hpp"

namespace ksweep {

// Throws UsageError.
Case case_from(const Located& text, const FunctionNames& names);
// `is_comparable`: this run's cases are like those on which the entry was measured. Throws UsageError.
Cause cause_from(const KnownFault& fault, const Function& function, const FunctionNames& names, bool is_comparable);
// Of the entries that the failure matches, the one under which it is least surprising; null if there is none.
Cause* best_entry_for(const Failure& failure, std::vector<Cause>& causes);

// Whether the run has shown that the fault of an entry is gone. `all` are the causes of its function.
bool is_fixed(const Cause& cause, std::span<const Cause> all);

}  // namespace ksweep

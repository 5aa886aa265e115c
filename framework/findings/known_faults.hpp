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

// Whether a failure of a cause without an entry is no worse than an entry whose fault it most likely is: one of this
// function that looks the same, one of another precision that holds for it, or one of the routine that it crashed in.
bool resembles_entry(const Cause& cause, const Failure& failure, const Investigator& investigator);

}  // namespace ksweep

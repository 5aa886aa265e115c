// From the entries of a baseline to causes, and back.
#pragma once

#include "findings/investigator.hpp"

namespace ksweep {

// Throws UsageError.
Case case_from(const Located& text, const FunctionNames& names);
// `is_comparable`: this run's cases are like those on which the entry was measured. Throws UsageError.
Cause cause_from(const KnownFault& fault, const Function& function, const FunctionNames& names, bool is_comparable);
// Of the entries that the failure matches, the one under which it is least surprising; null if there is none.
Cause* best_entry_for(const Failure& failure, std::vector<Cause>& causes);

// Whether a failure of a cause without an entry is no worse than an entry whose fault it most likely is: one of this
// function that looks the same, one of another precision that holds for it, or one of the routine that it crashed in.
bool resembles_entry(const Cause& cause, const Failure& failure, const Investigator& investigator);

// Counts the failures that the baseline expects, and adds a surprise for each entry whose fault is gone or much worse.
void compare_with_entries(const Investigator& investigator, const BackendRecord& backend, EndRecord& end);

// Leaves of an entry that this backend will bring up to date only what it says of other kernels.
void set_aside_entries(Baseline& baseline, const BackendRecord& backend, const FunctionNames& names);

// How a run was made.
struct EntryContext {
  Scope scope;
  uint64_t seed;
  std::string selection;
  bool is_whole;  // so that a fault which it finds milder than its entry has become so
};
// The new causes as entries, and the backend's old entries brought up to date.
std::vector<KnownFault> entries_of(const Investigator& investigator, const EntryContext& context);

}  // namespace ksweep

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

// Counts the failures that the baseline expects, and adds a surprise for each entry whose fault is gone or much worse.
void compare_with_entries(const Investigator& investigator, const std::string& label, EndRecord& end);

// How a run was made.
struct EntryContext {
  const Walk* walk;
  Scope scope;
  uint64_t seed;
  std::string selection;
  bool is_whole;  // so that a fault which it finds milder than its entry has become so
};
// The new causes as entries, and the backend's old entries brought up to date.
std::vector<KnownFault> entries_of(const Investigator& investigator, const EntryContext& context);

}  // namespace ksweep

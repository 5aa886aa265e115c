// From the causes of a run to the entries of a baseline.
#pragma once

#include "findings/investigator.hpp"

namespace ksweep {

// How a run was made.
struct EntryContext {
  Scope scope;
  uint64_t seed;
  std::string selection;
  bool is_whole;  // so that a fault which it finds milder than its entry has become so
};

// See BaselineJudge.
void set_aside_entries(Baseline& baseline, const BackendRecord& backend, const FunctionNames& names);
// The new causes as entries, and the backend's old entries brought up to date.
std::vector<KnownFault> entries_of(const Investigator& investigator, const EntryContext& context);

}  // namespace ksweep

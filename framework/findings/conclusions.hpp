#pragma once

#include "base/registry.hpp"
#include "findings/investigator.hpp"

namespace ksweep {

// How a run was made.
struct EntryContext {
  Scope scope;
  uint64_t seed;
  std::string selection;
  bool is_whole;  // so that a fault which it finds milder than its entry has become so
};

// Turns the causes into findings and a baseline's entries. The program registers one, from conclusions/.
struct Concluder {
  // `command` is the replay of a failure that nothing shorter than the whole run repeats.
  std::vector<Finding> (*findings_of)(const Investigator& investigator, const BackendSpec& backend,
                                      const CaseSettings& settings, const std::vector<std::string>& command);
  // Gives one root to what several sets of one library's kernels have in common.
  void (*join_kernel_sets)(std::vector<Finding>& findings, std::span<const BackendRecord> backends);
  // Counts the failures that the baseline expects, and adds a surprise for each entry whose fault is gone or much
  // worse.
  void (*compare_with_entries)(const Investigator& investigator, const BackendRecord& backend, EndRecord& end);
  // Leaves of an entry that this backend will bring up to date only what it says of other kernels.
  void (*set_aside_entries)(Baseline& baseline, const BackendRecord& backend, const FunctionNames& names);
  // The new causes as entries, and the backend's old entries brought up to date.
  std::vector<KnownFault> (*entries_of)(const Investigator& investigator, const EntryContext& context);
  // Whether a failure of a cause without an entry is most likely an entry's fault, and is no worse.
  bool (*resembles_entry)(const Cause& cause, const Failure& failure, const Investigator& investigator);

  static const Concluder& registered() { return Registered<Concluder>::all().at(0); }
};

}  // namespace ksweep

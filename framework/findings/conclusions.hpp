#pragma once

#include "base/registry.hpp"
#include "findings/investigator.hpp"

namespace ksweep {

// Turns the causes into findings. The program registers one, from conclusions/.
struct Concluder {
  // `command` is the replay of a failure that nothing shorter than the whole run repeats.
  std::vector<Finding> (*findings_of)(const Investigator& investigator, const BackendSpec& backend,
                                      const CaseSettings& settings, const std::vector<std::string>& command);
  // Gives one root to what several sets of one library's kernels have in common.
  void (*join_kernel_sets)(std::vector<Finding>& findings, std::span<const BackendRecord> backends);
  // Whether a failure of a cause without an entry is most likely an entry's fault, and is no worse.
  bool (*resembles_entry)(const Cause& cause, const Failure& failure, const Investigator& investigator);

  static const Concluder& registered() { return Registered<Concluder>::all().at(0); }
};

}  // namespace ksweep

#pragma once

#include "base/registry.hpp"
#include "findings/investigator.hpp"

namespace ksweep {

// Words and groups the causes once the investigation is over. The program registers one, from conclusions/.
struct Concluder {
  // `command` is the replay of a failure that nothing shorter than the whole run repeats.
  std::vector<Finding> (*findings_of)(const Investigator& investigator, const BackendSpec& backend,
                                      const CaseSettings& settings, const std::vector<std::string>& command);
  // Gives one root to what several sets of one library's kernels have in common.
  void (*join_kernel_sets)(std::vector<Finding>& findings, std::span<const BackendRecord> backends);

  static const Concluder& registered() { return Registered<Concluder>::all().at(0); }
};

}  // namespace ksweep

// What a run reports once its investigation of a backend is over.
#pragma once

#include "run/findings/investigator.hpp"

namespace ksweep {

// `command` is the replay of a failure that nothing shorter than the whole run repeats.
std::vector<Finding> findings_of(const Investigator& investigator, const BackendSpec& backend,
                                 const CaseSettings& settings, const std::vector<std::string>& command);

// One line for each entry of the baseline whose cases now pass.
std::vector<std::string> unexpected_passes(const Investigator& investigator, const std::string& label);

// The entries for a new baseline: the causes that were seen, and the old entries of functions that were not run.
std::vector<KnownFault> known_faults_of(const Investigator& investigator, const Scope& scope, uint64_t seed);

}  // namespace ksweep

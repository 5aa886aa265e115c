// What a run reports once its investigation of a backend is over.
#pragma once

#include "findings/investigator.hpp"

namespace ksweep {

// `command` is the replay of a failure that nothing shorter than the whole run repeats.
std::vector<Finding> findings_of(const Investigator& investigator, const BackendSpec& backend,
                                 const CaseSettings& settings, const std::vector<std::string>& command);

}  // namespace ksweep

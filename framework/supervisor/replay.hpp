#pragma once

#include <span>

#include "backend/backend_spec.hpp"
#include "protocol/settings.hpp"
#include "space/case.hpp"

namespace ksweep {

// The arguments for ksweep that run a case again, after those of `prelude` in the same process.
std::vector<std::string> replay_arguments(const BackendSpec& backend, const CaseSettings& settings, const Case& subject,
                                          std::span<const Case> prelude = {});

// Flags of a tool that change the cases of this run, and so belong in each replay.
inline std::vector<std::string>& further_replay_flags() {
  static std::vector<std::string> flags;
  return flags;
}

}  // namespace ksweep

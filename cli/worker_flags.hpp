#pragma once

#include "cli/command.hpp"
#include "session/session.hpp"

namespace ksweep {

// The flags that say how workers are started, and how many threads call the backend in each.
class WorkerFlags {
 public:
  std::vector<Flag> flags();
  // Checks the values against the run's other settings, adjusts those, and chooses the launch. Throws UsageError.
  void apply(SessionSettings& settings, size_t backend_count) const;

 private:
  std::optional<int64_t> callers_;
  std::vector<std::string> launchers_;  // a list, so that an empty value is not taken for none
  bool in_process_ = false;
};

}  // namespace ksweep

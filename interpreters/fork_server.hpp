// An interpreter may take seconds to load its libraries, and a diagnosis needs many new workers. So it is started once,
// as a server, and each worker is a fork of it. The worker is then handed to the host as a child of its own.
#pragma once

#include <optional>

#include "base/child.hpp"

namespace ksweep {

// The host's side. Throws UsageError if the interpreter does not start.
void start_in_interpreter(const std::vector<std::string>& command,
                          const std::map<std::string, std::string>& environment, const std::vector<int>& files,
                          std::optional<Child>& child);

// The server's side. It returns only in each new worker.
void fork_workers(int (*fork_interpreter)());

}  // namespace ksweep

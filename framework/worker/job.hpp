// How a tool runs code of its own in a worker, since a plugin's code must never run in the host.
#pragma once

#include "base/registry.hpp"
#include "worker/executor.hpp"
#include "worker/host_link.hpp"

namespace ksweep {

// Register one of these to add a job that a worker can be started for, in place of serving a backend.
struct WorkerJob {
  std::string_view name;
  // Reads the rest of the first request, and replies. The worker ends afterwards.
  void (*run)(wire::Reader& request, HostLink& host);
};

// Register one of these to add a request that a worker answers while it serves a backend.
struct WorkerRequest {
  std::string_view name;
  void (*answer)(wire::Reader& request, const OfferedFunctions& offering, Executor& executor, HostLink& host);
};

}  // namespace ksweep

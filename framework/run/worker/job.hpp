// A worker usually serves a backend. It can be started for another job, so that no foreign code runs in the host.
#pragma once

#include "run/worker/host_link.hpp"
#include "space/registry.hpp"

namespace ksweep {

// Register one of these to add a job.
struct WorkerJob {
  std::string_view name;
  // Reads the rest of the first request, and replies. The worker ends afterwards.
  void (*run)(wire::Reader& request, HostLink& host);
};

}  // namespace ksweep

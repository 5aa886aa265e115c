// A fork, and its end, cost in proportion to the process's memory, and the host's grows with a sweep. So an ordinary
// worker is a fork of a copy that was made while the host was still small.
#include <unistd.h>

#include "forking/fork_server.hpp"
#include "supervisor/process.hpp"
#include "worker/serve.hpp"

namespace ksweep {
namespace {

[[noreturn]] void serve_in_forks() {
  fork_workers(fork);
  serve();
}

double start_from_copy(const BackendSpec& backend, const std::vector<int>& files, std::optional<Child>& child) {
  // A worker without a backend may be needed before the catalogue is made, which the copy should inherit.
  if (child || backend.name.empty() || !can_be_fork_of_host(backend) || !can_adopt_workers()) return 0;
  static auto& servers = *new std::map<decltype(BackendSpec::environment), ForkServer>;
  auto& server = servers.try_emplace(backend.environment, "ksweep", backend.environment, serve_in_forks).first->second;
  child.emplace(server.start_worker(files));
  return 0;
}

const Registered<StartWorker> copy_entry(1, start_from_copy);

}  // namespace
}  // namespace ksweep

// A diagnosis needs many new workers. What they have in common is started once, as a server, and each worker is a fork
// of it. The worker is then handed to the host as a child of its own.
#pragma once

#include <optional>

#include "base/child.hpp"
#include "base/file_descriptor.hpp"

namespace ksweep {

// Whether the system lets a server's fork become the host's child. An emulator may not.
bool can_adopt_workers();

// The host's side. Never destroy one: a worker that is a fork of the host would do so too when it exits, and kill the
// server. It ends with the host.
class ForkServer {
 public:
  // `body` runs in the new process, and must lead to fork_workers. `name` is for messages.
  ForkServer(std::string name, const std::map<std::string, std::string>& environment,
             const std::function<void()>& body);

  // `files` become the worker's 0, 1, 2 and so on. Throws UsageError if the server has not started, or has died.
  pid_t start_worker(const std::vector<int>& files);

 private:
  std::string name_;
  FileDescriptor output_;
  FileDescriptor socket_;
  std::optional<Child> child_;
};

// The server's side. It returns only in each new worker.
void fork_workers(int (*fork_worker)());

}  // namespace ksweep

#pragma once

#include <sys/types.h>

#include <map>
#include <string>

#include "operands/arena.hpp"
#include "run/worker/file_descriptor.hpp"
#include "run/worker/protocol.hpp"

namespace ksweep {

// A worker process, started as chosen_launch() says, which ends when this object or the host does.
class Process {
 public:
  explicit Process(const std::map<std::string, std::string>& environment);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  int socket() const { return socket_.get(); }
  Ledger& ledger() const { return *reinterpret_cast<Ledger*>(ledger_.get()); }
  std::string printed() const { return recent_output(output_.get()); }
  bool has_ended() const;
  // Whether it is only a thread of the host, which cannot be killed.
  bool is_in_host() const { return is_in_host_; }
  // Makes one that hangs list its frames and end, if it still takes signals.
  void abort() const;
  // How long, in all, its main thread has been ready to run but waiting for a core.
  int64_t starved_nanoseconds() const;
  // Kills it if need be, and says how it ended: "SIGSEGV", "exit status 255".
  std::string reap();

 private:
  bool await_end(int milliseconds) const;

  FileDescriptor socket_;
  FileDescriptor output_;
  Mapping ledger_;
  pid_t pid_ = 0;
  bool is_in_host_ = false;
};

Mapping map_ledger(int file);

}  // namespace ksweep

#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "backend/backend_spec.hpp"
#include "base/child.hpp"
#include "base/file_descriptor.hpp"
#include "protocol/printed.hpp"
#include "protocol/protocol.hpp"
#include "protocol/shared_memory.hpp"

namespace ksweep {

// Register one of these to start some workers in another way. `files` become the worker's 0, 1, 2 and so on. It leaves
// `child` alone for a worker that is not its business, or that an earlier one has started. It returns how many more
// seconds the worker may take to open.
using StartWorker = double (*)(const BackendSpec& backend, const std::vector<int>& files, std::optional<Child>& child);

// Whether a worker for this backend needs neither a program of its own nor to be a thread.
bool can_be_fork_of_host(const BackendSpec& backend);

// A worker process, started as chosen_launch() says, and the host's side of the protocol. Whatever the worker does,
// nothing here waits for it beyond its deadline.
class Process {
 public:
  enum class State { working, answered, ended, overdue };

  // For this backend, or with an empty spec for none.
  explicit Process(const BackendSpec& backend);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Once the previous request is answered. The worker has `seconds`, unless it sets itself another deadline.
  void send(std::string_view request, double seconds = opening_seconds);
  // The same for the first request. Loading a script may compile, so an interpreter's worker gets longer.
  void open(std::string_view request) { send(request, opening_limit_); }
  double opening_limit() const { return opening_limit_; }
  // Never blocks.
  State look();
  // Until it is no longer working. Throws Interrupted.
  State await();
  // Sleeps until one of them may have answered or ended, or for a moment. Any other that is overdue is stopped.
  static void wait_for_any(std::span<const Process* const> processes);

  // To the latest request, so far.
  std::string_view replies() const;
  const SharedState& shared() const { return memory_.as<SharedState>(); }
  std::string printed() const { return read_printed(output_.get()); }
  // The files of the libraries that it has loaded since the last time of asking.
  std::vector<std::string> take_libraries();

  // Gives an idle worker a moment to close its backend.
  void hang_up();
  // For a worker that has given its last reply: the failure, if it crashes or hangs on its way out.
  std::optional<Outcome> await_exit();
  // Ends one that has died or is overdue, and says what happened.
  Outcome end(State state);
  // Kills it if need be, and says how it ended: "SIGSEGV", "exit status 255".
  std::string reap() { return child_ ? child_->reap() : "an error"; }

 private:
  bool is_overdue();

  FileDescriptor output_;
  SharedMemory memory_;
  FileDescriptor socket_;
  bool is_connected_ = true;
  bool has_hung_ = false;       // and was stopped while the host waited for another
  std::optional<Child> child_;  // none if the worker is a thread of the host, which has no deadline
  double opening_limit_ = opening_seconds;
  size_t library_bytes_taken_ = 0;
  // About the deadline at the last look.
  int64_t seen_deadline_ = 0;
  std::optional<int64_t> starved_before_;
  std::optional<int64_t> overdue_since_;
};

}  // namespace ksweep

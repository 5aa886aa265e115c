// --calling after-fork: the child of a fork has none of the library's threads, and must still get the right result, as
// Python's multiprocessing and R's mclapply expect. So must the parent.
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "checks/calling.hpp"
#include "protocol/shared_memory.hpp"

namespace ksweep {
namespace {

class AfterFork : public CallingCheck {
 public:
  explicit AfterFork(const WorkerContext& worker) : CallingCheck(worker, calling::after_fork) {}

 private:
  struct ChildReply {
    std::atomic<bool> may_begin;  // the parent no longer writes to the shared state
    size_t bytes;                 // 0 until it has finished
    std::array<char, 65536> outcome;
  };

  void check(const CaseSettings& settings, Outcome& outcome) override {
    const auto memory = SharedMemory::create(sizeof(ChildReply));
    auto& reply = memory.as<ChildReply>();
    SharedState& shared = worker().shared;
    // The child gets the shared state, so that the host sees its deadline, and where it crashed.
    madvise(&reply, sizeof reply, MADV_DOFORK);
    madvise(&shared, sizeof shared, MADV_DOFORK);
    pid_t child = -1;
    executor().calls().during([&] { child = fork(); });  // which runs the library's handlers
    if (child == 0) call_in_child(settings, reply);
    madvise(&shared, sizeof shared, MADV_DONTFORK);
    if (child < 0) {
      outcome = Outcome::of(Status::skipped, "this process may not fork");
      return;
    }
    reply.may_begin = true;
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (reply.bytes == 0) end_like_child(status);
    auto in_child = wire::Reader({reply.outcome.data(), reply.bytes}).next<Outcome>();
    if (in_child.status != Status::pass) {
      outcome = std::move(in_child);
      return;
    }
    passes_again(settings, "in the parent of a fork", outcome, [&] { executor().call(); });
  }

  [[noreturn]] void call_in_child(const CaseSettings& settings, ChildReply& reply) const noexcept {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    constexpr useconds_t between_looks = 50;
    while (!reply.may_begin) usleep(between_looks);
    Outcome outcome;
    try {
      passes_again(settings, "in the child of a fork", outcome, [&] { executor().call(); });
    } catch (const std::bad_alloc&) {
      outcome = Outcome::of(Status::skipped, "the child of a fork needs more memory than it may have");
    }
    wire::Writer writer;
    writer(outcome);
    reply.bytes = writer.bytes().copy(reply.outcome.data(), reply.outcome.size());
    _exit(0);
  }

  // The host then reports the child's crash as it would the worker's.
  [[noreturn]] static void end_like_child(int status) {
    if (WIFSIGNALED(status)) {
      std::signal(WTERMSIG(status), SIG_DFL);
      std::raise(WTERMSIG(status));
    }
    _exit(WEXITSTATUS(status));
  }
};

const Registered<MakeConductCheck> after_fork_entry(26, make_check<AfterFork>);

}  // namespace
}  // namespace ksweep

// --calling on-small-stack: a library must not need the 8 MiB of stack that a program's first thread has.
#include <pthread.h>

#include <csignal>
#include <future>
#include <vector>

#include "checks/calling.hpp"

namespace ksweep {
namespace {

class SmallStack : public CallingCheck {
 public:
  explicit SmallStack(const WorkerContext& worker) : CallingCheck(worker, calling::on_small_stack) {}

 private:
  void check(const CaseSettings& settings, Outcome& outcome) override {
    std::packaged_task<void()> task([&] {
      // The fault handler needs a stack of its own once this thread's has overflowed.
      const stack_t stack{.ss_sp = handler_stack_.data(), .ss_flags = 0, .ss_size = handler_stack_.size()};
      sigaltstack(&stack, nullptr);
      executor().call();
    });
    bool has_started = false;
    passes_again(settings, "on a thread with 1 MiB of stack", outcome, [&] {
      has_started = run_on_thread(task);
      has_started ? task.get_future().get() : executor().call();
    });
    if (!has_started) outcome = Outcome::of(Status::skipped, "this process may start no further thread");
  }

  static bool run_on_thread(std::packaged_task<void()>& task) {
    // What a thread has by default in Java and on Windows.
    constexpr size_t stack_bytes = size_t{1} << 20U;
    constexpr size_t guard_bytes = size_t{64} << 20U;  // so that a large frame cannot step over it
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_attr_setguardsize(&attributes, guard_bytes);
    const auto run = [](void* body) -> void* {
      (*static_cast<std::packaged_task<void()>*>(body))();
      return nullptr;
    };
    pthread_t thread{};
    const bool has_started = pthread_create(&thread, &attributes, run, &task) == 0;
    pthread_attr_destroy(&attributes);
    if (has_started) pthread_join(thread, nullptr);
    return has_started;
  }

  std::vector<std::byte> handler_stack_{size_t{128} << 10U};
};

const Registered<MakeConductCheck> small_stack_entry(25, make_check<SmallStack>);

}  // namespace
}  // namespace ksweep

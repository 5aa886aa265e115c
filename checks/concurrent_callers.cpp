// --callers: a case that has passed alone is repeated while other threads call the library too.
#include "checks/other_callers.hpp"
#include "worker/executor.hpp"
#include "worker/fault_handler.hpp"

namespace ksweep {
namespace {

class ConcurrentCallers : public ConductCheck {
 public:
  explicit ConcurrentCallers(const WorkerContext& worker)
      : worker_(worker),
        calls_(&worker.executor.calls()),
        is_allowed_(calls_->backend().info().has_trait(KSWEEP_TRAIT_CONCURRENT_CALLERS)) {}

  const char* why_unsupported(const CaseSettings& settings) override {
    return settings.callers > 1 && !is_allowed_ ? "the backend does not say that it allows concurrent callers"
                                                : nullptr;
  }

  void stop_calls() override {
    if (others_) calls_->during([&] { others_->stop(); });
  }

  void after_pass(const Case& subject, const CaseSettings& settings, Outcome& outcome) override {
    if (settings.callers == 1) return;
    if (!others_) {
      worker_.shared.allow(settings.callers * opening_seconds);
      others_.emplace(settings.callers - 1, worker_);
    }
    Executor& executor = worker_.executor;
    const uint64_t right = digest_of(executor.written_outputs());
    const double limit = executor.time_limit(settings.limit);
    others_->choose_for({subject, settings.seed, executor.problem().operations(), executor.memory_needed(), limit});
    calls_->allow(limit + others_->time_limit());
    const auto stop = [](ConcurrentCallers* self) { self->stop_calls(); };
    std::unique_ptr<ConcurrentCallers, decltype(stop)> running(this, stop);
    bool has_started = false;
    calls_->during([&] { has_started = others_->start(); });
    if (!has_started) {
      outcome = Outcome::of(Status::skipped, "the other callers need more memory than this process may have");
      return;
    }
    int64_t repetitions = 1;
    const int64_t end = steady_nanoseconds() + static_cast<int64_t>(settings.concurrent_seconds * 1e9);
    auto failure = executor.repeat(settings, right, [&] { return steady_nanoseconds() < end && ++repetitions > 0; });
    running.reset();
    if (FaultHandler::has_survived_fault()) failure = FaultHandler::take_survived_fault();
    if (!failure) return;

    // The repetition alone may be what makes it fail, so try that before blaming the other threads.
    repetitions *= 2;
    auto alone =
        failure->ends_worker() ? std::nullopt : executor.repeat(settings, right, [&] { return --repetitions > 0; });
    outcome = std::move(alone ? *alone : *failure);
    if (alone) {
      outcome.reason += " (when the call was repeated)";
    } else {
      outcome.other_callers = others_->chosen();
    }
  }

 private:
  WorkerContext worker_;
  LibraryCalls* calls_;
  bool is_allowed_;
  std::optional<OtherCallers> others_;
};

const Registered<MakeConductCheck> concurrent_callers_entry(50, make_check<ConcurrentCallers>);

}  // namespace
}  // namespace ksweep

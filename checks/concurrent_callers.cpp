// --callers and --calling concurrently: a case that has passed alone is repeated while other threads call the library
// too.
#include <utility>

#include "checks/calling.hpp"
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
    Executor& executor = worker_.executor;
    if (settings.callers == 1 && calling_of(executor.problem()) != calling::concurrently) return;
    if (!others_) {
      worker_.shared.allow(settings.callers * opening_seconds);
      others_.emplace(std::max(1, settings.callers - 1), worker_);
    }
    const uint64_t right = digest_of(executor.written_outputs());
    const double limit = executor.time_limit(settings.limit);
    others_->choose_for({subject, settings.seed, executor.problem().operations(), executor.memory_needed(), limit},
                        settings.callers == 1);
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
    // On a busy machine the others may not be running, and a sweep has few cases with --calling. So those go on until
    // the others have often been seen to advance during a call, if that takes no more than a time slice or two.
    constexpr int64_t most_extra_nanoseconds = 5'000'000;
    constexpr int most_extended_cases = 4;  // of each function
    if (std::exchange(function_, subject.space) != subject.space) extended_cases_ = 0;
    int missing_overlaps = settings.callers == 1 && extended_cases_ < most_extended_cases ? 8 : 0;
    uint64_t their_calls = others_->calls_made();
    auto failure = repeat(settings, right, [&] {
      ++repetitions;
      if (const uint64_t count = others_->calls_made(); std::exchange(their_calls, count) != count) --missing_overlaps;
      return steady_nanoseconds() < end + (missing_overlaps > 0 ? most_extra_nanoseconds : 0);
    });
    if (missing_overlaps > 0) ++extended_cases_;
    running.reset();
    if (FaultHandler::has_survived_fault()) failure = FaultHandler::take_survived_fault();
    if (!failure) return;

    // The repetition alone may be what makes it fail, so try that before blaming the other threads.
    repetitions *= 2;
    auto alone = failure->ends_worker() ? std::nullopt : repeat(settings, right, [&] { return --repetitions > 0; });
    outcome = std::move(alone ? *alone : *failure);
    if (alone) {
      outcome.reason += " (when the call was repeated)";
    } else {
      outcome.other_callers = others_->chosen();
    }
  }

 private:
  // The failure, if there is one before `goes_on` says no.
  std::optional<Outcome> repeat(const CaseSettings& settings, uint64_t right,
                                const std::function<bool()>& goes_on) const {
    do {
      if (auto failure = worker_.executor.call_again(settings, right, [&] { worker_.executor.call(); })) return failure;
    } while (goes_on());
    return std::nullopt;
  }

  WorkerContext worker_;
  LibraryCalls* calls_;
  bool is_allowed_;
  const OptionSpace* function_ = nullptr;
  int extended_cases_ = 0;  // that used all the extra time
  std::optional<OtherCallers> others_;
};

const Registered<MakeConductCheck> concurrent_callers_entry(50, make_check<ConcurrentCallers>);

}  // namespace
}  // namespace ksweep

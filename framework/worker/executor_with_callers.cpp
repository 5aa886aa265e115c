// What an Executor does for --callers: as the caller under test, and as one of its other_callers.
#include "worker/executor.hpp"
#include "worker/fault_handler.hpp"

namespace ksweep {

void Executor::repeat_concurrently(const Case& subject, const CaseSettings& settings, Outcome& outcome) {
  const uint64_t right = digest_of(written_outputs());
  const double limit = time_limit(settings.limit);
  other_callers_->choose_for({subject, settings.seed, problem_.operations(), memory_needed(), limit});
  calls_.allow(limit + other_callers_->time_limit());
  const auto release = [&](OtherCallers* other_callers) { calls_.during([&] { other_callers->stop(); }); };
  std::unique_ptr<OtherCallers, decltype(release)> present(other_callers_, release);
  bool has_started = false;
  calls_.during([&] { has_started = other_callers_->start(); });
  if (!has_started) {
    outcome = Outcome::of(Status::skipped, "its other_callers needs more memory than this process may have");
    return;
  }
  int64_t repetitions = 1;
  const int64_t end = steady_nanoseconds() + static_cast<int64_t>(settings.concurrent_seconds * 1e9);
  auto failure = repeat(settings, right, [&] { return steady_nanoseconds() < end && ++repetitions > 0; });
  present.reset();
  if (FaultHandler::has_survived_fault()) failure = FaultHandler::take_survived_fault();
  if (!failure) return;

  // Repeating it may be all that it takes.
  repetitions *= 2;
  auto alone = failure->ends_worker() ? std::nullopt : repeat(settings, right, [&] { return --repetitions > 0; });
  outcome = std::move(alone ? *alone : *failure);
  if (alone) {
    outcome.reason += " (when the call was repeated)";
  } else {
    outcome.other_callers = other_callers_->chosen();
  }
}

std::optional<Outcome> Executor::repeat(const CaseSettings& settings, uint64_t right,
                                        const std::function<bool()>& goes_on) try {
  do {
    auto failure = call_and_collect([&] {
      buffers_.place();
      call();
    });
    if (!failure && digest_of(written_outputs()) != right) failure = judge(settings);
    if (failure && is_failure(failure->status)) return failure;
  } while (goes_on());
  return std::nullopt;
} catch (const PluginError& error) {
  return error.as_failure();
}

bool Executor::keep_calling(const Case& subject, uint64_t seed, const std::function<bool()>& goes_on) {
  const auto& entry = offering_->entry_of(*subject.space);
  bool has_memory = true;
  try {
    problem_.resolve(*entry.function, subject);
    has_memory = !decline(entry, {}) && !prepare_operands(seed);
    if (has_memory) {
      buffers_.place();
      calls_.call(backend_->abi().prepare, &builder_.call());
      for (; goes_on(); buffers_.place(true)) call();
    }
  } catch (const std::bad_alloc&) {
    has_memory = false;
  } catch (const PluginError&) {
    // A refusal counts only for the case under test.
  }
  // A guard that a fault has opened will be closed again, so its memory must stay.
  if (!FaultHandler::has_survived_fault()) buffers_.trim();
  return has_memory;
}

}  // namespace ksweep

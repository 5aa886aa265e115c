// What an Executor does for --time.
#include <fmt/format.h>

#include <algorithm>

#include "worker/executor.hpp"
#include "worker/stopwatch.hpp"

namespace ksweep {

// A library may return from an empty problem, or from scaling by 1, before its device has seen anything.
bool Executor::has_work() const {
  const Function& function = problem_.function();
  if (function.describe != nullptr && problem_.operations() == 0) return false;
  for (size_t i = 0; i < function.space.options.size(); ++i) {
    const Value& trivial = function.space.options[i].trivial;
    if (has_value(trivial) && problem_.arguments()[i] == trivial) return false;
  }
  for (size_t i = 0; i < problem_.operands().size(); ++i) {
    if (specs_[i].access == Access::read || buffers_.outputs()[i].count() == 0) continue;
    if (specs_[i].access == Access::write ||
        digest_of(buffers_.inputs().subspan(i, 1)) != digest_of(buffers_.outputs().subspan(i, 1))) {
      return true;
    }
  }
  return false;
}

// The last repetition is judged too, so that a call which is fast because it does nothing the second time is not
// ranked.
void Executor::time(const CaseSettings& settings, double first_seconds, Outcome& outcome) {
  Timing timing;
  Stopwatch stopwatch(calls_, buffers_);
  Outcome repeated = call_and_judge(settings, [&] { timing = stopwatch.measure(builder_.call(), settings); });
  if (is_failure(repeated.status)) {
    outcome = std::move(repeated);
    outcome.reason += " (when the call was repeated for timing)";
    return;
  }
  if (timing.on_device_clock) {
    auto fault = stopwatch.timer_fault();
    // No device ends a call within a nanosecond, or comes near this rate.
    constexpr double most_operations_per_second = 1e17;
    const bool is_instant = timing.seconds < std::max(1e-9, problem_.operations() / most_operations_per_second);
    if (fault.empty() && is_instant && has_work())
      fault = fmt::format("the device's timer gave {:.3g} s for a call that has work to do", timing.seconds);
    if (!fault.empty()) {
      outcome = Outcome::failure(Symptom::refusal, std::move(fault));
      return;
    }
    if (is_instant) timing = stopwatch.on_host_clock();
  }
  timing.first_seconds = first_seconds;
  outcome.timing = with_work(timing);
}

Timing Executor::with_work(Timing timing) const {
  timing.operations = problem_.operations();
  for (const auto& operand : problem_.operands()) {
    const int64_t elements =
        operand.layout.shape.count() * operand.batch.count * (operand.access == Access::read_write ? 2 : 1);
    timing.bytes += static_cast<double>(elements * operand.type->bytes());
  }
  return timing;
}

}  // namespace ksweep

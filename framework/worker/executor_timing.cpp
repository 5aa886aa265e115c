// What an Executor does for --time.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "worker/executor.hpp"
#include "worker/measurement.hpp"

namespace ksweep {
namespace {

// A guard page leaves an operand unaligned, and exact data has so few bits set that a processor runs faster on it.
Case for_timing(Case subject, bool wants_real_data) {
  const auto& options = subject.space->options;
  for (size_t i = 0; i < options.size(); ++i) {
    const auto choose = [&](auto choice) {
      const Value& value = options[i].choices.at(static_cast<size_t>(choice));
      if (options[i].accepted.contains(value)) subject.set(i, value);
    };
    if (options[i].role == Role::guard) choose(Guard::none);
    if (options[i].role == Role::data && wants_real_data) choose(DataKind::real);
  }
  return subject;
}

}  // namespace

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
    const Elements& output = buffers_.outputs()[i];
    const auto bytes = static_cast<size_t>(output.count() * output.members) * output.type->bytes();
    if (specs_[i].access == Access::write || std::memcmp(buffers_.inputs()[i].data, output.data, bytes) != 0)
      return true;
  }
  return false;
}

// The last repetition is judged too, so that a call which is fast because it does nothing the second time is not
// ranked.
void Executor::time(const Case& subject, const CaseSettings& settings, double first_seconds, Outcome& outcome) {
  if (outcome.status == Status::skipped || is_failure(outcome.status)) return;
  const auto& entry = offering_->entry_of(*subject.space);
  const auto pose = [&](const Case& posed) {
    problem_.resolve(*entry.function, posed);
    return !decline(entry, settings);
  };
  const bool is_on_real_data =
      problem_.data_kind() == DataKind::exact && pose(for_timing(subject, true)) && !prepare_operands(settings.seed);
  const bool is_ready = is_on_real_data || (pose(for_timing(subject, false)) && !prepare_operands(settings.seed));
  // The outcome is that of the problem that was asked for, even if the plugin throws.
  const auto pose_again = [&](const Case* asked) { problem_.resolve(*entry.function, *asked); };
  const std::unique_ptr<const Case, decltype(pose_again)> at_end(&subject, pose_again);
  if (!is_ready) return;

  Measurement measured;
  Timing& timing = measured.timing;
  Outcome repeated = call_and_judge(settings, [&] {
    const bool is_composed = !composition(entry).empty();
    buffers_.place();
    calls_.call(backend_->abi().prepare, &builder_.call());
    measured = Registered<Measure>::all().at(0)(calls_, buffers_, builder_.call(), settings, is_composed);
  });
  if (is_failure(repeated.status)) {
    outcome = std::move(repeated);
    const bool has_other_data =
        is_on_real_data && problem_.data_kind() == DataKind::real;  // a solver has only one kind
    outcome.reason += fmt::format(" (when the call was repeated for timing{})", has_other_data ? ", on real data" : "");
    return;
  }
  if (timing.on_device_clock) {
    std::string& fault = measured.timer_fault;
    // No device ends a call within a nanosecond, or comes near this rate.
    constexpr double most_operations_per_second = 1e17;
    const bool is_instant = timing.seconds < std::max(1e-9, problem_.operations() / most_operations_per_second);
    if (fault.empty() && is_instant && has_work())
      fault = fmt::format("the device's timer gave {:.3g} s for a call that has work to do", timing.seconds);
    if (!fault.empty()) {
      outcome = Outcome::failure(Symptom::refusal, std::move(fault));
      return;
    }
    if (is_instant) timing = measured.on_host_clock;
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

// How an Executor judges a call: faults and stray writes first, and then the values.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "function/sketch.hpp"
#include "worker/executor.hpp"
#include "worker/fault_handler.hpp"

namespace ksweep {

Outcome Executor::call_and_judge(const CaseSettings& settings, const std::function<void()>& calls) {
  auto failure = call_and_collect(calls);
  return failure ? std::move(*failure) : judge(settings);
}

std::optional<Outcome> Executor::call_and_collect(const std::function<void()>& calls) {
  std::optional<PluginError> refusal;
  try {
    calls();
  } catch (const PluginError& error) {
    refusal = error;
  }
  std::optional<Outcome> damage;
  for (const auto& check : checks_) {
    if (auto found = check->find_damage()) damage = std::move(found);
  }
  if (FaultHandler::has_survived_fault()) {
    for (const auto& check : checks_) check->stop_calls();
    return FaultHandler::take_survived_fault();
  }
  try {
    buffers_.fetch();
  } catch (const PluginError& error) {
    return Outcome::failure(Symptom::crash, fmt::format("the device was lost: {}", refusal.value_or(error).what()));
  }
  const bool may_refuse = refusal && refusal->status == KSWEEP_FAILED && problem_.has_undefined_result();
  if (refusal && !may_refuse) throw PluginError(*refusal);
  if (damage) return damage;
  if (const auto stray = buffers_.collect()) {
    auto outcome = Outcome::failure(Symptom::stray_write, stray->description);
    outcome.operand = stray->operand;
    return outcome;
  }
  return std::nullopt;
}

std::vector<Elements> Executor::written_outputs() const {
  std::vector<Elements> written;
  for (size_t i = 0; i < problem_.operands().size(); ++i) {
    if (specs_[i].access != Access::read) written.push_back(buffers_.outputs()[i]);
  }
  return written;
}

std::optional<Outcome> Executor::find_unwritten() {
  for (size_t i = 0; i < problem_.operands().size(); ++i) {
    if (specs_[i].access != Access::write) continue;
    Operand& operand = buffers_.operand(i);
    auto unwritten = operand.still_poisoned();
    if (specs_[i].type->is_integer && std::ranges::count(unwritten, 1) > 0) {
      operand.invert_poison();
      auto failure = call_and_collect([&] {
        buffers_.place();
        call();
      });
      if (failure) return failure;
      const auto again = operand.still_poisoned();
      std::transform(again.begin(), again.end(), unwritten.begin(), unwritten.begin(), std::logical_and());
    }
    const auto count = std::count(unwritten.begin(), unwritten.end(), 1);
    if (count == 0) continue;
    const auto first = std::find(unwritten.begin(), unwritten.end(), 1) - unwritten.begin();
    return Outcome::failure(
        Symptom::wrong_value,
        fmt::format("{} was not written, or was computed from what it held before; {} of {} elements",
                    operand.output().name_at(first), with_commas(count), with_commas(unwritten.size())));
  }
  return std::nullopt;
}

Outcome Executor::judge(const CaseSettings& settings) {
  if (!settings.checks_values) return {.status = Status::unchecked, .digest = digest_of(written_outputs())};
  const size_t count = problem_.operands().size();
  const Allowances allowances = count > 0 ? allowances_.for_inputs_of(*specs_[0].type) : allowances_;
  const auto written = written_outputs();
  calls_.mark_family_code(!problem_.function().family_path.empty());
  Verdict verdict =
      problem_.meaning()->check(buffers_.inputs().first(count), buffers_.outputs().first(count), allowances);
  calls_.mark_family_code(false);
  if (verdict.holds() && !problem_.meaning()->notices_unwritten_outputs()) {
    if (auto failure = find_unwritten()) return std::move(*failure);
  }

  Outcome outcome{verdict.is_judged ? Status::pass : Status::unchecked};
  if (!verdict.holds()) {
    if (const auto source = buffers_.source_of(verdict.got)) verdict.wrong += "; the NaN came " + *source;
    if (const auto change = calls_.changed_modes(); !change.empty())
      verdict.wrong += fmt::format("; the library has {} in the calling thread", change);
    outcome = Outcome::failure(Symptom::wrong_value, std::move(verdict.wrong));
  } else if (!verdict.trait.empty()) {
    if (settings.strict)
      outcome = Outcome::failure(Symptom::wrong_value, fmt::format("differs from the reference: {}", verdict.trait));
    outcome.trait = verdict.trait;
  }
  outcome.error = verdict.error;
  outcome.map = verdict.map;
  if (!outcome.trait.empty()) return outcome;

  if (verdict.is_judged && !verdict.error) {
    outcome.digest = digest_of(written);
  } else if (problem_.data_kind() <= DataKind::real &&
             (verdict.is_judged ? outcome.status == Status::pass && verdict.squared_bounds
                                : problem_.meaning()->has_unique_outputs())) {
    outcome.sketch = sketch_of(written, verdict.squared_bounds);
  }
  return outcome;
}

std::optional<Outcome> Executor::call_again(const CaseSettings& settings, uint64_t right,
                                            const std::function<void()>& calls) try {
  auto failure = call_and_collect([&] {
    buffers_.place();
    calls();
  });
  if (!failure && digest_of(written_outputs()) != right) failure = judge(settings);
  return failure && is_failure(failure->status) ? failure : std::nullopt;
} catch (const PluginError& error) {
  return error.as_failure();
}

}  // namespace ksweep

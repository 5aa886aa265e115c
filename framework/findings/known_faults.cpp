#include "findings/known_faults.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "findings/magnitude.hpp"
#include "results/condition_wording.hpp"

namespace ksweep {
namespace {

// How many times as frequent as its entry a fault may be. Another seed, a shard or a budget changes the mix of cases a
// little; named options and --max-size can keep just those that fail.
constexpr double frequency_margin = 4;
constexpr double frequency_margin_for_other_cases = 40;

// What the entry states, or else what its note implies.
Magnitude magnitude_in(const KnownFault& fault) {
  const bool has_only_note = !fault.frequency && fault.magnitude == Magnitude{} && !fault.repeats_alone;
  return has_only_note && names_finite_error(fault.note) ? Magnitude{.error = 1} : fault.magnitude;
}

// Whether the text names a condition of the call that this backend has fixed, as `threads=1` does.
bool names_fixed_condition(const std::string& text, std::string_view before, const OptionSpace& space) {
  return std::ranges::any_of(Registered<ConditionWording>::all(), [&](const ConditionWording& condition) {
    return !space.find(condition.option) &&
           (" " + text).find(fmt::format(" {}{} ", before, condition.option)) != std::string::npos;
  });
}

}  // namespace

bool is_fixed(const Cause& cause, std::span<const Cause> all) {
  // Whether a damaged heap or a lack of memory ends the process depends on the machine and on earlier calls.
  const auto may_still_end_it = [&](const Cause& other) {
    const Outcome& outcome = other.smallest.outcome;
    return other.is_confirmed &&
           (outcome.operand == heap_operand || (other.smallest.exits() && cause.smallest.exits()));
  };
  if (cause.allowed_magnitude.harm == Harm::death && std::ranges::any_of(all, may_still_end_it)) return false;
  // A few calls that pass do not show that a race is gone.
  const Point& point = cause.smallest.point;
  const auto may_be_race = [&](size_t option) {
    return cause.symptom() == Symptom::wrong_value && is_costly(point.options()[option], point[option]);
  };
  return !cause.is_confirmed && cause.has_passed &&
         (!cause.known->seed || std::ranges::none_of(options_in(cause.space(), {Role::condition}), may_be_race));
}

Case case_from(const Located& text, const FunctionNames& names) {
  const Suite line{parse_case_words(shell_words(text.text), text.place)};
  Case subject;
  product_of_each(std::move(bind_suite(line, {}, {&names})[0]))->write_case(0, subject);
  return subject;
}

Cause cause_from(const KnownFault& fault, const Function& function, const FunctionNames& names, bool is_comparable) {
  const bool has_case =
      !fault.smallest.text.empty() && !names_fixed_condition(fault.smallest.text, "--", function.space);
  const Case subject = !has_case ? Case{&function.space} : case_from(fault.smallest, names);
  const auto point = subject.space == &function.space ? Point::of(function, subject) : std::nullopt;
  if (!point) throw UsageError(fault.smallest.place, fmt::format("the case is not a legal call of {}", fault.function));
  Cause cause{.smallest = {*point, Outcome::failure(fault.symptom, fault.note)},
              .repeats = !fault.repeats_alone    ? Repeats::sometimes
                         : fault.operand.empty() ? Repeats::alone
                                                 : Repeats::untried,
              .known = &fault,
              .allowed_magnitude = magnitude_in(fault),
              .allowed_frequency =
                  fault.frequency.value_or(1) * (is_comparable ? frequency_margin : frequency_margin_for_other_cases),
              .has_case = has_case,
              .is_confirmed = false};
  cause.smallest.outcome.operand = fault.operand;
  for (const auto& condition : fault.when) {
    if (names_fixed_condition(condition.text, "", function.space)) continue;
    try {
      cause.rule.push_back(Condition::parse(function.space, condition.text));
    } catch (const UsageError& error) {
      throw UsageError(condition.place, error.what());
    }
  }
  return cause;
}

Cause* best_entry_for(const Failure& failure, std::vector<Cause>& causes) {
  const auto rank = [&](const Cause& cause) {
    const KnownFault& entry = *cause.known;
    return std::tuple(entry.excuses, worsening_of(cause.allowed_magnitude, magnitude_of(failure)).empty(),
                      entry.frequency.value_or(1), cause.has_rule());
  };
  Cause* best = nullptr;
  for (auto& cause : causes) {
    if (cause.known == nullptr || !cause.known->repeats_alone || cause.symptom() != failure.outcome.symptom) continue;
    const bool is_same_place = cause.known->operand.empty() || cause.known->operand == failure.outcome.operand;
    if (is_same_place && holds(cause.rule, failure.point) && (best == nullptr || rank(cause) > rank(*best)))
      best = &cause;
  }
  return best;
}

}  // namespace ksweep

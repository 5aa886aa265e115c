#include "conclusions/resemblance.hpp"

#include <algorithm>

#include "findings/call_stack.hpp"
#include "findings/known_faults.hpp"
#include "findings/magnitude.hpp"
#include "findings/siblings.hpp"
#include "function/catalogue.hpp"

namespace ksweep {
namespace {

bool is_no_worse(const Failure& failure, const Cause& entry) {
  return entry.symptom() == failure.outcome.symptom &&
         worsening_of(entry.allowed_magnitude, magnitude_of(failure)).empty() &&
         (failure.outcome.symptom != Symptom::wrong_value || failure.has_extreme_data() ||
          !entry.smallest.has_extreme_data());
}

bool are_one_routine(const Function& one, const Function& other) { return &one == &other || are_siblings(one, other); }

// What a routine does once Inf, NaN or an illegal argument has led it astray is chance.
bool is_astray_as(const Failure& failure, const Cause& entry) {
  if (!are_one_routine(entry.smallest.point.function(), failure.point.function())) return false;
  if (failure.severity() == Severity::illegal_argument && entry.smallest.severity() == Severity::illegal_argument)
    return !entry.known->repeats_alone;
  return entry.allowed_magnitude.harm != Harm::read && failure.has_undefined_result() &&
         entry.smallest.has_undefined_result();
}

// A stray read ends the process if it happens to meet unmapped memory that is no guard.
bool reads_as(const Failure& failure, const Cause& entry) {
  const auto instruction = instruction_of(failure.outcome);
  return failure.outcome.ends_worker() && harm_of(failure.outcome.reason) == Harm::read && !instruction.empty() &&
         harm_of(entry.smallest.outcome.reason) == Harm::read && entry.instructions.contains(instruction);
}

// It strays or hangs in a routine that it calls, and that has the entry.
bool is_inside(const Failure& failure, const Cause& entry) {
  const Function& own = entry.smallest.point.function();
  const auto& routines = routines_in(failure.outcome);
  if (entry.symptom() == Symptom::hang) {
    return failure.has_extreme_data() && entry.smallest.has_extreme_data() &&
           std::ranges::any_of(routines, [&](const std::string& routine) {
             return routine == own.space.function ||
                    std::ranges::count(routines_in(entry.smallest.outcome), routine) > 0;
           });
  }
  return !failure.outcome.operand.empty() && entry.allowed_magnitude.harm != Harm::death && !routines.empty() &&
         routines[0] != failure.point.function().space.function && standard_function(routines[0])->family == own.family;
}

bool is_other_case_of(const Cause& cause, const Failure& failure, const Cause& entry) {
  const KnownFault& known = *entry.known;
  if (&entry.smallest.point.function() != &failure.point.function()) {
    return are_siblings(entry.smallest.point.function(), failure.point.function()) && known.repeats_alone &&
           holds_for_sibling(entry, failure.point) &&
           (known.operand.empty() || known.operand == failure.outcome.operand);
  }
  // Where only some inputs fail, a rule is only as good as the inputs that were tried.
  const bool is_by_luck = known.seed && known.frequency.value_or(1) < 1 && known.repeats_alone;
  return are_one_fault(cause, entry) || (is_by_luck && !are_in_two_routines(failure.outcome, entry.smallest.outcome));
}

}  // namespace

bool resembles_entry(const Cause& cause, const Failure& failure, const Investigator& investigator) {
  const auto is_alike = [&](const Cause& entry) {
    if (entry.known == nullptr || !entry.known->excuses) return false;
    return is_astray_as(failure, entry) || reads_as(failure, entry) ||
           (is_no_worse(failure, entry) && (is_inside(failure, entry) || is_other_case_of(cause, failure, entry)));
  };
  return std::ranges::any_of(investigator.histories(), [&](const FunctionHistory& history) {
    return std::ranges::any_of(history.causes,
                               [&](const Cause& entry) { return is_alike(entry) && !is_fixed(entry, history.causes); });
  });
}

}  // namespace ksweep

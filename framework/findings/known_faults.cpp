#include "findings/known_faults.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "findings/call_stack.hpp"
#include "findings/magnitude.hpp"
#include "findings/rule_fitting.hpp"
#include "findings/seen_values.hpp"
#include "findings/siblings.hpp"
#include "results/condition_wording.hpp"

namespace ksweep {
namespace {

// How many times as frequent as its entry a fault may be. Another seed, a shard or a budget changes the mix of cases a
// little; named options and --max-size can keep just those that fail.
constexpr double frequency_margin = 4;
constexpr double frequency_margin_for_other_cases = 40;

// A few calls that pass do not show that a race is gone.
bool is_fixed(const Cause& cause) {
  const Point& point = cause.smallest.point;
  const auto may_be_race = [&](size_t option) {
    return cause.symptom() == Symptom::wrong_value && is_costly(point.options()[option], point[option]);
  };
  return !cause.is_confirmed && cause.has_passed &&
         (!cause.known->seed || std::ranges::none_of(options_in(cause.space(), {Role::condition}), may_be_race));
}

std::vector<std::string>& kernels_of(KnownFault& fault) {
  return fault.seen_on.empty() ? fault.scope.kernels : fault.seen_on;
}

double to_two_digits(double number) { return std::stod(fmt::format("{:.2g}", number)); }

// Conditions that all the cause's failures meet, for those that have no rule or not only its own. They must hold for
// another seed, so they leave out what may be chance. That takes enough passing cases to tell.
Rule rule_for_entry(const Cause& cause, RunCases run) {
  const auto is_inside = [&](const Point& point) { return holds(cause.rule, point); };
  if (cause.has_rule() && std::ranges::all_of(run.failing, is_inside)) return cause.rule;
  if (!cause.has_rule() && !cause.is_only_counted()) return {};
  run.failing.push_back(cause.smallest.point);
  constexpr size_t enough_to_tell = 100;
  constexpr size_t most_conditions = 4;
  if (run.passing.size() >= enough_to_tell)
    return common_rule(run.failing, run.passing, {}, most_conditions, 0, [](const Option& /*option*/) { return true; });
  SeenValues seen;
  for (const Point& point : run.failing) seen.add(point);
  return seen.rule(cause.space());
}

// Gives the entry the figures of this run, and conditions if it needs them.
void measure(const Cause& cause, const Investigator& investigator, KnownFault& fault) {
  const RunCases run = investigator.cases_of(std::array{&cause});
  const bool lacks_rule =
      cause.known == nullptr || (cause.rule.empty() && !fault.frequency && fault.function == cause.space().function);
  const Rule rule = lacks_rule ? rule_for_entry(cause, run) : cause.rule;
  if (fault.when.empty()) {
    for (auto& condition : texts_of(rule, cause.space())) fault.when.push_back({std::move(condition)});
  }
  // One failure more than was seen, since a rare fault may have been lucky. Close to 1, it is left at 1.
  const auto failed = static_cast<double>(cause.count + cause.skipped + 1);
  const auto passed = std::ranges::count_if(run.passing, [&](const Point& point) { return holds(rule, point); });
  const double frequency = failed / (failed + run.cases_per_passing * static_cast<double>(passed));
  fault.frequency = frequency > 0.8 ? 1 : to_two_digits(frequency);

  Magnitude& magnitude = fault.magnitude = cause.magnitude;
  magnitude.merge(magnitude_of(cause.smallest));
  // Few of a sweep's cases have inexact data, so a few failures say little of those.
  constexpr uint64_t enough_failures = 30;
  if (magnitude.error && cause.count < enough_failures)
    magnitude.error = std::max(magnitude.error, magnitude.exact_error);
  for (auto* error : {&magnitude.error, &magnitude.exact_error}) {
    if (*error) *error = to_two_digits(**error);
  }
}

KnownFault new_entry(const Cause& cause, const EntryContext& context, bool is_on_device) {
  return {.scope = {context.scope.backend, context.scope.label, is_on_device ? context.scope.device : ""},
          .function = cause.space().function,
          .symptom = cause.symptom(),
          .operand = cause.is_only_counted() ? cause.smallest.outcome.operand : "",
          .repeats_alone = cause.has_rule() || cause.is_only_counted(),
          .smallest = {to_text(cause.smallest.point.to_case())},
          .seed = cause.depends_on_values || !cause.has_rule() ? std::optional(context.seed) : std::nullopt,
          .note = cause.smallest.outcome.reason,
          .selection = context.selection,
          .seen_on = context.scope.kernels};
}

// The figures may fall only if the run repeats the one that they came from, for all that the entry applies to.
void update_entry(const Cause& cause, const KnownFault& measured, const EntryContext& context, KnownFault& fault) {
  const Scope& scope = fault.scope;
  const bool is_only_here =
      !scope.backend.empty() && scope.label == context.scope.label && kernels_of(fault) == context.scope.kernels;
  const bool is_same_selection = fault.selection == context.selection;
  if (is_same_selection && context.is_whole && is_only_here && fault.function == cause.space().function) {
    fault.magnitude = {};
    fault.frequency.reset();
  }
  fault.when = measured.when;
  fault.magnitude.merge(measured.magnitude);
  if (fault.frequency && !is_same_selection && !cause.is_too_frequent()) return;
  fault.frequency = std::max(fault.frequency, measured.frequency);
  fault.selection = context.selection;
}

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

std::string text_of_entry(const Cause& entry) {
  return fmt::format("{}{}{}", entry.allowed_magnitude.harm == Harm::read ? "stray read" : name_of(entry.symptom()),
                     entry.rule.empty() ? "" : " when ", fmt::join(texts_of(entry.rule, entry.space()), " and "));
}

bool is_no_worse(const Failure& failure, const Cause& entry) {
  return entry.symptom() == failure.outcome.symptom &&
         worsening_of(entry.allowed_magnitude, magnitude_of(failure)).empty() &&
         (failure.outcome.symptom != Symptom::wrong_value || failure.has_extreme_data() ||
          !entry.smallest.has_extreme_data());
}

}  // namespace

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

bool resembles_entry(const Cause& cause, const Failure& failure, const Investigator& investigator) {
  const Function& function = failure.point.function();
  const auto& routines = routines_in(failure.outcome);
  const bool is_undefined = failure.has_undefined_result();
  const auto is_alike = [&](const Cause& entry) {
    if (entry.known == nullptr || !entry.known->excuses || is_fixed(entry)) return false;
    const Function& own = entry.smallest.point.function();
    // What a solver does once Inf or NaN has led it astray depends on where that stood.
    if (is_undefined && (&own == &function || are_siblings(own, function)) &&
        entry.allowed_magnitude.harm != Harm::read && entry.smallest.has_undefined_result())
      return true;
    if (!is_no_worse(failure, entry)) return false;
    const bool is_access = !failure.outcome.operand.empty() && entry.allowed_magnitude.harm != Harm::death;
    if (is_access && !routines.empty() && routines[0] == own.space.function && &own != &function) return true;
    const auto is_in_entry = [&](const std::string& routine) {
      return routine == own.space.function || std::ranges::count(routines_in(entry.smallest.outcome), routine) > 0;
    };
    // The same loop does not end, on the same extreme data.
    if (entry.symptom() == Symptom::hang && failure.has_extreme_data() && entry.smallest.has_extreme_data() &&
        std::ranges::any_of(routines, is_in_entry))
      return true;
    if (&own == &function) {
      // Where only some inputs fail, a rule is only as good as the inputs that were tried.
      const bool is_by_luck = entry.known->seed && entry.known->frequency.value_or(1) < 1 && entry.known->repeats_alone;
      return are_one_fault(cause, entry) ||
             (is_by_luck && !are_in_two_routines(failure.outcome, entry.smallest.outcome));
    }
    return are_siblings(own, function) && entry.known->repeats_alone && holds_for_sibling(entry, failure.point) &&
           (entry.known->operand.empty() || entry.known->operand == failure.outcome.operand);
  };
  return std::ranges::any_of(investigator.histories(), [&](const FunctionHistory& history) {
    return std::ranges::any_of(history.causes, is_alike);
  });
}

void compare_with_entries(const Investigator& investigator, const BackendRecord& backend, EndRecord& end) {
  const std::string& label = backend.label;
  std::set<const KnownFault*> ignored;
  std::set<std::string> resembling;
  for (const auto& history : investigator.histories()) {
    if (history.has_begun) ignored.insert(history.ignored.begin(), history.ignored.end());
    for (const auto& cause : history.causes) {
      const auto& function = cause.space().function;
      if (cause.known == nullptr && cause.is_expected() && cause.count > 0) {
        end.known_failures += cause.count;
        resembling.insert(function);
      }
      if (cause.known == nullptr || !cause.known->excuses) continue;
      if (is_fixed(cause)) {
        const auto& seen_on = cause.known->seen_on;
        if (!seen_on.empty() && std::ranges::count(seen_on, backend.kernels) == 0) continue;
        end.surprises.push_back(fmt::format("{}: unexpected pass: {} no longer has the {} that {} expects", label,
                                            function, text_of_entry(cause), cause.known->place));
      } else if (cause.is_expected()) {
        end.known_failures += cause.count;
      } else {
        const auto how =
            !cause.worsening.empty()
                ? cause.worsening
                : fmt::format("it fails {} of {}, where the entry has {:.2g}%", with_commas(cause.count),
                              counted(cause.count + cause.passed, "case"), 100 * cause.known->frequency.value_or(1));
        end.surprises.push_back(
            fmt::format("{}: {} is much worse than {} expects: {}", label, function, cause.known->place, how));
      }
    }
  }
  if (!ignored.empty()) {
    end.notes.push_back(fmt::format("{}: the baseline has {} for other {} than {}, which this run ignored", label,
                                    ignored.size() == 1 ? "1 entry" : with_commas(ignored.size()) + " entries",
                                    backend.kernels.empty() ? "devices" : "kernels",
                                    backend.kernels.empty() ? backend.device : backend.kernels));
  }
  if (!resembling.empty()) {
    end.notes.push_back(fmt::format(
        "{}: a few failures of {} match no entry of the baseline, but are taken for rare cases of its faults", label,
        prose_list({resembling.begin(), resembling.end()}, "and")));
  }
}

void set_aside_entries(Baseline& baseline, const BackendRecord& backend, const FunctionNames& names) {
  if (!backend.kernels.empty()) baseline.kernel_sets.push_back(backend.kernels);
  std::vector<KnownFault> kept;
  for (auto& fault : baseline.faults) {
    const bool applies = fault.scope.includes(backend) && !names.find(fault.function).empty();
    if (applies) std::erase(kernels_of(fault), backend.kernels);
    if (!applies || !kernels_of(fault).empty()) kept.push_back(std::move(fault));
  }
  baseline.faults = std::move(kept);
}

std::vector<KnownFault> entries_of(const Investigator& investigator, const EntryContext& context) {
  std::vector<KnownFault> faults;
  std::map<const KnownFault*, size_t> places;  // an entry for a family has a cause in each function
  for (const auto& history : investigator.histories()) {
    for (const auto& cause : history.causes) {
      if (cause.known == nullptr) {
        measure(cause, investigator, faults.emplace_back(new_entry(cause, context, investigator.is_on_device())));
        continue;
      }
      KnownFault own = *cause.known;
      auto& kernels = kernels_of(own);
      const bool is_listed = kernels.empty() || (!context.scope.kernels.empty() &&
                                                 std::ranges::count(kernels, context.scope.kernels[0]) > 0);
      if (!is_listed && !cause.is_confirmed) {
        if (is_fixed(cause)) faults.emplace_back(std::move(own)).is_absent_somewhere = true;
        continue;
      }
      if (is_fixed(cause)) continue;
      // This run says nothing of other kernels, which keep the entry's place in the file.
      if (kernels.size() > (is_listed ? 1U : 0U)) own.origin.reset();
      if (!kernels.empty()) kernels = context.scope.kernels;
      const auto [place, is_first] = places.try_emplace(cause.known, faults.size());
      KnownFault& fault = is_first ? faults.emplace_back(std::move(own)) : faults[place->second];
      if (!cause.is_confirmed || (cause.count + cause.skipped == 0 && cause.worsening.empty())) continue;
      KnownFault measured = *cause.known;
      measure(cause, investigator, measured);
      update_entry(cause, measured, context, fault);
    }
  }
  return faults;
}

}  // namespace ksweep

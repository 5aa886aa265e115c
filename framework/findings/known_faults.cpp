#include "findings/known_faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "findings/cause_text.hpp"
#include "findings/magnitude.hpp"

namespace ksweep {
namespace {

// How many times as frequent as its entry a fault may be. Another seed, a shard or a budget changes the mix of cases a
// little; named options and --max-size can keep just those that fail.
constexpr double frequency_margin = 4;
constexpr double frequency_margin_for_other_cases = 40;

bool is_fixed(const Cause& cause) { return !cause.is_confirmed && cause.has_passed; }

double to_two_digits(double number) { return std::stod(fmt::format("{:.2g}", number)); }

double share_meeting(const Rule& rule, const std::vector<Point>& points) {
  const auto count = std::ranges::count_if(points, [&](const Point& point) { return holds(rule, point); });
  return static_cast<double>(count) / static_cast<double>(std::max<size_t>(1, points.size()));
}

// The conditions for failures that were only counted. Their operand already tells stray accesses from other faults, so
// those get only the conditions that set them apart from the passing cases, if there are enough of those to tell.
Rule rule_from_values(const Cause& cause, const std::vector<Point>& passing) {
  SeenValues seen = cause.seen_values;
  seen.add(cause.smallest.point);
  Rule rule = seen.rule(cause.space());
  constexpr size_t enough_to_tell = 100;
  if (cause.smallest.outcome.operand.empty() || passing.size() < enough_to_tell) return rule;
  // The limit of a range is the most extreme case that was seen, so it counts only if it leaves out many cases.
  constexpr double most_kept = 0.9;
  std::erase_if(rule, [&](const Condition& condition) {
    const double share = share_meeting({condition}, passing);
    return share > most_kept || may_be_chance(share, static_cast<double>(cause.count));
  });
  return rule;
}

// Gives the entry the figures of this run, and conditions if it needs them.
void measure(const Cause& cause, const FunctionHistory& history, const std::vector<Point>& passing, KnownFault& fault) {
  Rule rule = cause.rule;
  if (cause.is_only_counted() && rule.empty() && !fault.frequency && fault.function == cause.space().function)
    rule = rule_from_values(cause, passing);
  if (fault.when.empty()) {
    for (auto& condition : texts_of(rule, cause.space())) fault.when.push_back({std::move(condition)});
  }
  // One failure more than was seen, since a rare fault may have been lucky. Close to 1, it is left at 1.
  const auto failed = static_cast<double>(cause.count + cause.skipped + 1);
  const double frequency = failed / (failed + static_cast<double>(history.passed) * share_meeting(rule, passing));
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

KnownFault new_entry(const Cause& cause, const EntryContext& context) {
  return {.scope = context.scope,
          .function = cause.space().function,
          .symptom = cause.symptom(),
          .operand = cause.is_only_counted() ? cause.smallest.outcome.operand : "",
          .repeats_alone = cause.has_rule() || cause.is_only_counted(),
          .smallest = {to_text(cause.smallest.point.to_case())},
          .seed = cause.depends_on_values || !cause.has_rule() ? std::optional(context.seed) : std::nullopt,
          .note = cause.smallest.outcome.reason,
          .selection = context.selection};
}

// The figures may fall only if the run repeats the one that they came from, for all that the entry applies to.
void update_entry(const Cause& cause, const KnownFault& measured, const EntryContext& context, KnownFault& fault) {
  const bool is_same_selection = fault.selection == context.selection;
  if (is_same_selection && context.is_whole && fault.scope == context.scope &&
      fault.function == cause.space().function) {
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

std::vector<Point> passing_points(const FunctionHistory& history, const Walk& walk) {
  std::vector<Point> points;
  Case subject;
  for (const uint64_t index : history.passing_sample) {
    walk.write_case(index, subject);
    if (auto point = Point::of(history.causes[0].smallest.point.function(), subject))
      points.push_back(std::move(*point));
  }
  return points;
}

}  // namespace

Case case_from(const Located& text, const FunctionNames& names) {
  const Suite line{parse_case_words(shell_words(text.text), text.place)};
  Case subject;
  product_of_each(std::move(bind_suite(line, {}, {&names})[0]))->write_case(0, subject);
  return subject;
}

Cause cause_from(const KnownFault& fault, const Function& function, const FunctionNames& names, bool is_comparable) {
  const Case subject = fault.smallest.text.empty() ? Case{&function.space} : case_from(fault.smallest, names);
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
              .is_confirmed = false};
  cause.smallest.outcome.operand = fault.operand;
  for (const auto& condition : fault.when) {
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

void compare_with_entries(const Investigator& investigator, const std::string& label, EndRecord& end) {
  for (const auto& history : investigator.histories()) {
    for (const auto& cause : history.causes) {
      if (cause.known == nullptr || !cause.known->excuses) continue;
      const auto& function = cause.space().function;
      if (is_fixed(cause)) {
        end.surprises.push_back(fmt::format("{}: unexpected pass: {} no longer has the {} that {} expects", label,
                                            function, describe({&cause}), cause.known->place));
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
}

std::vector<KnownFault> entries_of(const Investigator& investigator, const EntryContext& context) {
  std::vector<KnownFault> faults;
  std::map<const KnownFault*, size_t> places;  // an entry for a family has a cause in each function
  for (const auto& history : investigator.histories()) {
    if (history.causes.empty()) continue;
    const auto passing = passing_points(history, *context.walk);
    for (const auto& cause : history.causes) {
      if (cause.known == nullptr) {
        measure(cause, history, passing, faults.emplace_back(new_entry(cause, context)));
      } else if (!is_fixed(cause)) {
        const auto [place, is_first] = places.try_emplace(cause.known, faults.size());
        KnownFault& fault = is_first ? faults.emplace_back(*cause.known) : faults[place->second];
        // This run says nothing of other kernels, which keep the entry's place in the file.
        if (fault.scope.kernels.size() > 1) fault.origin.reset();
        if (!fault.scope.kernels.empty()) fault.scope.kernels = context.scope.kernels;
        if (!cause.is_confirmed || (cause.count + cause.skipped == 0 && cause.worsening.empty())) continue;
        KnownFault measured = *cause.known;
        measure(cause, history, passing, measured);
        update_entry(cause, measured, context, fault);
      }
    }
  }
  return faults;
}

}  // namespace ksweep

#include "conclusions/baseline_entries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "findings/known_faults.hpp"
#include "findings/magnitude.hpp"
#include "findings/rule_fitting.hpp"
#include "findings/seen_values.hpp"

namespace ksweep {
namespace {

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

}  // namespace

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
        if (is_fixed(cause, history.causes)) faults.emplace_back(std::move(own)).is_absent_somewhere = true;
        continue;
      }
      if (is_fixed(cause, history.causes)) continue;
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

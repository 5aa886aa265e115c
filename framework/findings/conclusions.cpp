#include "findings/conclusions.hpp"

#include <algorithm>
#include <map>

#include "findings/cause_text.hpp"
#include "results/findings.hpp"
#include "supervisor/replay.hpp"

namespace ksweep {
namespace {

// Longer ones would not fit on a command line.
constexpr size_t longest_prelude = 2000;

// Causes that the baseline expects are kept apart from those that it does not.
using CauseGroups = std::map<std::pair<size_t, bool>, std::vector<const Cause*>>;

CauseGroups confirmed_groups(const std::vector<Cause>& causes) {
  std::vector<size_t> group_of;
  for (const auto& cause : causes) group_of.push_back(cause.group);
  for (size_t i = 0; i < causes.size(); ++i) {
    for (size_t j = 0; j < causes.size(); ++j) {
      if (!covers(causes[i], causes[j])) continue;
      const auto [kept, dropped] = std::pair<size_t, size_t>(std::minmax(group_of[i], group_of[j]));
      std::replace(group_of.begin(), group_of.end(), dropped, kept);
    }
  }
  CauseGroups groups;
  for (size_t i = 0; i < causes.size(); ++i) {
    if (causes[i].is_confirmed) groups[{group_of[i], causes[i].is_expected()}].push_back(&causes[i]);
  }
  return groups;
}

Finding finding_from(std::vector<const Cause*> causes, const BackendSpec& backend, CaseSettings settings,
                     const std::vector<std::string>& command) {
  std::ranges::stable_sort(causes, [](const Cause* left, const Cause* right) {
    return left->repeats != right->repeats ? left->repeats < right->repeats
                                           : is_smaller(left->smallest.point, right->smallest.point);
  });
  const Cause& main = *causes[0];
  const Outcome& outcome = main.smallest.outcome;
  const Case smallest = main.smallest.point.to_case();
  Finding finding{.backend = backend.label,
                  .function = main.space().function,
                  .status = outcome.status,
                  .cause = describe(causes),
                  .smallest = to_text(smallest),
                  .reason = outcome.reason,
                  .printed = outcome.printed,
                  .map = outcome.map,
                  .is_known = main.is_expected(),
                  .backtrace = outcome.backtrace,
                  .composed = outcome.composed,
                  .severity = main.severity};
  for (const Cause* cause : causes) {
    finding.count += cause->count;
    finding.skipped += cause->skipped;
    finding.severity = std::min(finding.severity, cause->severity);
    add_indices(finding, cause->indices);
  }
  finding.summary = summary_of(finding);
  settings.seed = main.seed.value_or(settings.seed);
  if (main.repeats != Repeats::sometimes && outcome.other_callers.empty()) settings.callers = 1;
  // A replay must not wait out the long default limit of `run`.
  if (main.symptom() == Symptom::hang && !settings.limit.is_fixed())
    settings.limit = TimeLimit::fixed(settings.limit.seconds);
  const bool needs_whole_run = main.repeats == Repeats::sometimes || main.prelude.size() > longest_prelude;
  finding.replay = needs_whole_run ? command : replay_arguments(backend, settings, smallest, main.prelude);
  if (main.repeats == Repeats::sometimes && command[0] == "sweep") {
    finding.replay = replay_arguments(backend, settings, {smallest.space});
    finding.replay[0] = "sweep";
  }
  return finding;
}

}  // namespace

std::vector<Finding> findings_of(const Investigator& investigator, const BackendSpec& backend,
                                 const CaseSettings& settings, const std::vector<std::string>& command) {
  std::vector<Finding> findings;
  for (const auto& history : investigator.histories()) {
    for (const auto& [group, causes] : confirmed_groups(history.causes)) {
      // Shrinking may have come upon a fault that none of the run's own cases has.
      auto finding = finding_from(causes, backend, settings, command);
      if (finding.count + finding.skipped > 0) findings.push_back(std::move(finding));
    }
  }
  return findings;
}

}  // namespace ksweep

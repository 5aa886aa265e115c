#include "findings/conclusions.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "conclusions/cause_text.hpp"
#include "conclusions/resemblance.hpp"
#include "conclusions/roots.hpp"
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

GroupedCauses finding_from(std::vector<const Cause*> causes, const Investigator& investigator,
                           const BackendSpec& backend, CaseSettings settings, const std::vector<std::string>& command) {
  std::ranges::stable_sort(causes, [](const Cause* left, const Cause* right) {
    const auto rank = [](const Cause* cause) {
      const Point& point = cause->smallest.point;
      const bool needs_many_calls = cause->repeats != Repeats::sometimes && called_once(point) != point;
      return std::tuple(needs_many_calls, cause->repeats, cause->severity);
    };
    return rank(left) != rank(right) ? rank(left) < rank(right)
                                     : is_smaller(left->smallest.point, right->smallest.point);
  });
  const Cause& main = *causes[0];
  const Outcome& outcome = main.smallest.outcome;
  const Case smallest = main.smallest.point.to_case();
  const Statement statement = statement_of(causes, investigator.cases_of(causes));
  Finding finding{.backend = backend.label,
                  .function = main.space().function,
                  .status = outcome.status,
                  .cause = describe(causes, statement),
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
  for (const Rule& rule :
       main.has_rule() || statement.claim != Statement::Claim::none ? statement.rules : std::vector<Rule>{})
    finding.rules.push_back({texts_of(rule, main.space()), std::ceil(statement.share * 1e4) / 1e4});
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
  return {std::move(finding), std::move(causes)};
}

std::vector<Finding> findings_of(const Investigator& investigator, const BackendSpec& backend,
                                 const CaseSettings& settings, const std::vector<std::string>& command) {
  std::vector<GroupedCauses> groups;
  for (const auto& history : investigator.histories()) {
    for (const auto& [group, causes] : confirmed_groups(history.causes)) {
      // Shrinking may have come upon a fault that none of the run's own cases has.
      if (std::ranges::any_of(causes, [](const Cause* cause) { return cause->count + cause->skipped > 0; }))
        groups.push_back(finding_from(causes, investigator, backend, settings, command));
    }
  }
  assign_roots(groups, [&](const std::string& function) {
    constexpr uint64_t many_cases = 300;
    const FunctionHistory* history = investigator.history_of(function);
    return history != nullptr && history->passed >= many_cases;
  });
  std::vector<Finding> findings;
  for (auto& group : groups) findings.push_back(std::move(group.finding));
  return findings;
}

const Registered<Concluder> concluder(0, {findings_of, join_kernel_sets, resembles_entry});

}  // namespace
}  // namespace ksweep

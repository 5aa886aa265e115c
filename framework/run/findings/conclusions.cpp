#include "run/findings/conclusions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "results/findings.hpp"
#include "run/findings/cause_text.hpp"
#include "run/replay.hpp"
#include "space/text.hpp"

namespace ksweep {
namespace {

// Longer ones would not fit on a command line.
constexpr size_t longest_prelude = 2000;

bool is_fixed(const Cause& cause) { return !cause.is_confirmed && cause.passed > 0; }

std::map<size_t, std::vector<const Cause*>> confirmed_groups(const std::vector<Cause>& causes) {
  std::vector<size_t> group_of;
  for (const auto& cause : causes) group_of.push_back(cause.group);
  for (size_t i = 0; i < causes.size(); ++i) {
    for (size_t j = 0; j < causes.size(); ++j) {
      if (!covers(causes[i], causes[j])) continue;
      const auto [kept, dropped] = std::pair<size_t, size_t>(std::minmax(group_of[i], group_of[j]));
      std::replace(group_of.begin(), group_of.end(), dropped, kept);
    }
  }
  std::map<size_t, std::vector<const Cause*>> groups;
  for (size_t i = 0; i < causes.size(); ++i) {
    if (causes[i].is_confirmed) groups[group_of[i]].push_back(&causes[i]);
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
                  .is_known = main.known != nullptr,
                  .backtrace = outcome.backtrace};
  for (const Cause* cause : causes) {
    finding.count += cause->count;
    finding.skipped += cause->skipped;
  }
  finding.summary = summary_of(finding);
  settings.seed = main.seed.value_or(settings.seed);
  if (main.repeats != Repeats::sometimes && outcome.company.empty()) settings.callers = 1;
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
  for (const auto& [function, dossier] : investigator.dossiers()) {
    for (const auto& [group, causes] : confirmed_groups(dossier.causes)) {
      // Shrinking may have come upon a fault that none of the run's own cases has.
      auto finding = finding_from(causes, backend, settings, command);
      if (finding.count + finding.skipped > 0) findings.push_back(std::move(finding));
    }
  }
  return findings;
}

std::vector<std::string> unexpected_passes(const Investigator& investigator, const std::string& label) {
  std::vector<std::string> lines;
  for (const auto& [function, dossier] : investigator.dossiers()) {
    for (const auto& cause : dossier.causes) {
      if (!is_fixed(cause)) continue;
      lines.push_back(fmt::format("{}: unexpected pass: {} no longer has the {} that {} expects", label,
                                  cause.space().function, describe({&cause}), cause.known->place));
    }
  }
  return lines;
}

std::vector<KnownFault> known_faults_of(const Investigator& investigator, const Scope& scope, uint64_t seed) {
  std::vector<KnownFault> faults;
  std::vector<const KnownFault*> kept;
  for (const auto& [function, dossier] : investigator.dossiers()) {
    for (const auto& cause : dossier.causes) {
      if (cause.known != nullptr) {
        if (is_fixed(cause) || std::ranges::count(kept, cause.known) > 0) continue;
        auto& fault = faults.emplace_back(*kept.emplace_back(cause.known));
        // This run says nothing of other kernels.
        if (!fault.scope.kernels.empty()) fault.scope.kernels = scope.kernels;
        continue;
      }
      auto& fault = faults.emplace_back(
          KnownFault{.scope = scope, .function = cause.space().function, .symptom = cause.symptom()});
      const bool has_no_mark = cause.is_only_counted() && cause.smallest.outcome.operand.empty();
      for (auto& condition : texts_of(has_no_mark ? cause.hull.rule(cause.space()) : cause.rule, cause.space()))
        fault.when.push_back({std::move(condition)});
      fault.repeats_alone = cause.has_rule() || cause.is_only_counted();
      if (cause.is_only_counted()) fault.operand = cause.smallest.outcome.operand;
      fault.smallest = {to_text(cause.smallest.point.to_case())};
      if (cause.depends_on_values || !cause.has_rule()) fault.seed = seed;
      fault.note = cause.smallest.outcome.reason;
    }
  }
  return faults;
}

}  // namespace ksweep

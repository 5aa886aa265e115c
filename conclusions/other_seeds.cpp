#include "conclusions/other_seeds.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "findings/known_faults.hpp"

namespace ksweep {
namespace {

// One sweep lists all the faults of a library that has none so rare.
bool has_rare_entry(const Investigator& investigator) {
  constexpr uint64_t few_cases = 3;
  return std::ranges::any_of(investigator.histories(), [](const FunctionHistory& history) {
    return std::ranges::any_of(history.causes, [](const Cause& cause) {
      return cause.known != nullptr && cause.is_confirmed && cause.count + cause.skipped <= few_cases;
    });
  });
}

// Whether it has unexpected failures, and chance may have brought them all. An entry's rule may fit its own seed's
// cases so closely that many others fall outside it.
bool may_differ_by_chance(const FunctionHistory& history, uint64_t executed) {
  bool differs = false;
  for (const Cause& cause : history.causes) {
    if (cause.count == 0 || cause.is_expected()) continue;
    const bool may_be_old =
        cause.known != nullptr ? cause.known->excuses : cause.resembles_entry || is_rare(cause.count, executed);
    if (!may_be_old) return false;
    differs = true;
  }
  return differs;
}

// What a call finds outside its operands depends on earlier calls, so even the baseline's own sweep may not fail alike.
bool may_follow_known_stray(const Cause& cause, const FunctionHistory& history) {
  const auto is_known_stray = [](const Cause& entry) {
    return entry.known != nullptr && entry.is_confirmed && !entry.smallest.exits() &&
           (entry.symptom() == Symptom::crash || entry.symptom() == Symptom::stray_write);
  };
  return cause.known == nullptr && (cause.repeats == Repeats::after_others || cause.repeats == Repeats::sometimes) &&
         is_rare(cause.count, history.passed) && std::ranges::any_of(history.causes, is_known_stray);
}

bool shows_no_change(const FunctionHistory& history) {
  return std::ranges::all_of(history.causes, [&](const Cause& cause) {
    return cause.count == 0 || cause.is_expected() || may_follow_known_stray(cause, history);
  });
}

// The seed of the sweep that the baseline records for the function, if that was this sweep in all else.
std::optional<uint64_t> recorded_seed(const WalkedRun& run, const BackendRecord& backend, const std::string& function) {
  for (const Coverage& entry : run.settings->baseline.coverage) {
    if (entry.is_checked && entry.scope.includes(backend) && entry.selection == run.selection &&
        std::ranges::count(entry.functions, lower_case(function)) > 0)
      return entry.seed;
  }
  return std::nullopt;
}

// Those of the functions that do as the baseline expects in a sweep with this seed.
std::set<std::string> unchanged_with(uint64_t seed, std::set<std::string> functions, const WalkedRun& run) {
  const auto walk = run.assignment->sweep_again(functions, seed);
  CaseSettings settings = run.cases;
  settings.seed = seed;
  Investigator investigator(run.backend(), *walk, settings, run.settings->baseline,
                            {run.settings->diagnoses, run.settings->skips_known_crashes, run.selection});
  Share share(walk->size(), {});
  Dispatcher(run.backend(), *walk, share, settings, run.jobs,
             {[&](const Dispatcher::Finished& finished) { investigator.observe(finished); },
              [&](const Case& subject) { return investigator.decide(subject); },
              [&](const OptionSpace& space) { return investigator.taints(space); }, [](uint64_t) { return true; }})
      .run();
  for (const auto& history : investigator.histories()) {
    if (!shows_no_change(history)) functions.erase(history.causes[0].space().function);
  }
  return functions;
}

}  // namespace

std::set<std::string> undecided_functions(const WalkedRun& run) {
  if (!run.assignment->sweep_again || !has_rare_entry(*run.investigator)) return {};
  const BackendRecord backend = run.backend().record();
  const auto& histories = run.investigator->histories();
  std::map<uint64_t, std::set<std::string>> by_seed;
  std::set<std::string> undecided;
  for (size_t i = 0; i < histories.size(); ++i) {
    if (!may_differ_by_chance(histories[i], (*run.counts)[i].executed)) continue;
    const auto& function = histories[i].causes[0].space().function;
    const auto seed = recorded_seed(run, backend, function);
    if (seed && *seed != run.cases.seed) by_seed[*seed].insert(function);
    if (seed == run.cases.seed && shows_no_change(histories[i])) undecided.insert(function);
  }
  for (const auto& [seed, functions] : by_seed) undecided.merge(unchanged_with(seed, functions, run));
  return undecided;
}

}  // namespace ksweep

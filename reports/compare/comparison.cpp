#include "reports/compare/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/compare/agreement.hpp"
#include "reports/compare/conclusions.hpp"
#include "reports/compare/coverage.hpp"

namespace ksweep {
namespace {

std::optional<size_t> reference_of(const FunctionSummary& function, const ComparisonSettings& settings) {
  if (settings.max_time_ratio) return function.backends[0].clock ? std::optional<size_t>(0) : std::nullopt;
  for (const Clock clock : {Clock::measured, Clock::modelled}) {
    const auto found = std::ranges::find_if(
        function.backends, [&](const BackendTally& tally) { return tally.clock == clock && tally.has_native_time; });
    if (found != function.backends.end()) return found - function.backends.begin();
  }
  return std::nullopt;
}

void note_composition(BackendTally& tally, const Outcome& outcome) {
  if (outcome.composed.empty()) return;
  // The least, so that it does not depend on the order of arrival.
  if (tally.composed++ == 0 || outcome.composed < tally.composition) tally.composition = outcome.composed;
}

// Each backend that has such an entry, once.
template <class Predicate>
std::vector<size_t> backends_where(const JoinedProblem& problem, Predicate holds) {
  std::vector<size_t> backends;
  for (const Entry& entry : problem.entries) {
    if (holds(entry) && (backends.empty() || backends.back() != entry.backend)) backends.push_back(entry.backend);
  }
  return backends;
}

void note_dispute(FunctionSummary& function, const JoinedProblem& problem) {
  const auto disputed = std::ranges::find_if(problem.entries, &Entry::is_disputed);
  if (disputed == problem.entries.end()) return;
  ++function.disputed;
  const auto shortness = [](std::string_view text) { return std::pair(text.size(), text); };
  if (function.smallest_dispute && shortness(function.smallest_dispute->text) <= shortness(disputed->text)) return;
  function.smallest_dispute = {
      std::string(disputed->text),
      backends_where(problem, [](const Entry& entry) { return is_executed(entry.outcome->status); }),
      backends_where(problem, [](const Entry& entry) { return entry.is_wrong; })};
}

}  // namespace

void Comparison::begin(const RunRecord& run) {
  summary_.run = run;
  summary_.settings.origins.resize(run.backends.size(), {run.seed, "", run.command});
  has_overlap_.resize(run.backends.size());
  Times& times = summary_.times;
  times.were_asked_for = std::ranges::count(run.modes, "--time") > 0;
  times.are_winners = std::ranges::any_of(summary_.settings.origins, &Origin::keeps_winners);
  if (summary_.settings.is_verbose) times.most_cases = SIZE_MAX;
}

FunctionSummary& Comparison::function_named(std::string_view name) {
  if (const auto found = places_.find(name); found != places_.end()) return summary_.functions[found->second];
  places_.emplace(name, summary_.functions.size());
  const BackendTally empty{SpeedTally(summary_.settings.max_time_ratio)};
  return summary_.functions.emplace_back(
      FunctionSummary{std::string(name), std::vector(summary_.run.backends.size(), empty), UINT64_MAX});
}

void Comparison::add_case(const CaseRecord& record) {
  const Outcome& outcome = record.outcome;
  Entry entry{record.backend, record.index, {}, &outcome, is_failure(outcome.status)};
  FunctionSummary& function = function_named(record.function);
  function.first_index = std::min(function.first_index, record.index);
  BackendTally& tally = function.backends[record.backend];
  tally.totals.add(outcome.status);
  if (outcome.status == Status::pass) tally.worst_error = std::max(tally.worst_error, outcome.error);
  if (entry.is_ranked()) tally.clock = outcome.timing->clock;
  tally.has_native_time |= entry.is_ranked() && outcome.composed.empty();
  note_composition(tally, outcome);

  if (summary_.compares()) {
    join_.add(record);
  } else if (observer_ || summary_.times.wants(outcome)) {
    const std::string text = record.text();
    entry.text = text;
    pass_on({record.function, {&entry, 1}});
  }
}

// The fault of a composed case lies in other calls than the function that the finding names.
void Comparison::add_finding(const Finding& finding) {
  Finding& kept = summary_.findings.emplace_back(finding);
  if (finding.composed.empty()) return;
  const auto mark = fmt::format(" (composed: {})", finding.composed);
  kept.summary += mark;
  if (!kept.cause.empty()) kept.cause += mark;
}

void Comparison::judge(JoinedProblem& problem) {
  FunctionSummary& function = function_named(problem.function);
  judge_answers(problem, summary_);
  function.has_other_inputs |= problem.has_other_inputs;
  function.has_coarse_sketch |= problem.has_coarse_sketch;
  if (function.reference) judge_speeds(problem, *function.reference, summary_.settings.max_time_ratio.has_value());

  const auto ran = backends_where(problem, [](const Entry& entry) { return is_executed(entry.outcome->status); });
  if (!ran.empty()) {
    ++function.problems;
    ++function.agreements.at(static_cast<size_t>(problem.agreement));
  }
  for (const size_t backend : ran) ++function.backends[backend].problems_run;
  for (const size_t backend : backends_where(problem, [](const Entry& entry) { return entry.is_wrong; }))
    ++function.backends[backend].problems_wrong;
  for (const size_t backend : backends_where(problem, [](const Entry& entry) { return entry.is_ranked(); }))
    ++function.backends[backend].problems_timed;
  for (const size_t backend : backends_where(problem, [&](const Entry&) { return !ran.empty(); }))
    function.backends[backend].problems_declined += std::ranges::count(ran, backend) == 0 ? 1 : 0;
  note_dispute(function, problem);
  summary_.application.add(problem);
  const bool is_shared = problem.entries.front().backend != problem.entries.back().backend;
  for (const Entry& entry : problem.entries) {
    if (is_shared) has_overlap_[entry.backend] = true;
    if (entry.speed) function.backends[entry.backend].speed.add(*entry.speed, entry.text);
  }
  pass_on(problem);
}

void Comparison::pass_on(const JoinedProblem& problem) {
  summary_.times.add(problem, summary_.run.sizes);
  if (observer_) observer_(problem);
}

void Comparison::end(const EndRecord& end) {
  summary_.end = end;
  std::vector<bool> is_timed(summary_.run.backends.size());
  for (auto& function : summary_.functions) {
    function.reference = reference_of(function, summary_.settings);
    for (size_t i = 0; i < is_timed.size(); ++i) is_timed[i] = is_timed[i] || function.backends[i].clock;
  }
  summary_.application = Application(std::move(is_timed));
  join_.drain([&](JoinedProblem& problem) { judge(problem); });
  for (auto& function : summary_.functions) {
    for (size_t i = 0; i < function.backends.size(); ++i)
      function.backends[i].coverage_lost_against = coverage_lost_against(function, i, summary_);
  }
  std::ranges::stable_sort(summary_.functions, {}, &FunctionSummary::first_index);
  summary_.obstacles = obstacles_in(summary_, has_overlap_);
  summary_.objections = objections_in(summary_);
}

}  // namespace ksweep

#include "conclusions/coverage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/text.hpp"
#include "function/catalogue.hpp"
#include "results/findings.hpp"
#include "supervisor/launch.hpp"
#include "sweep/function_sweep.hpp"

namespace ksweep {
namespace {

// The percentage that the backend accepts of some cases of a default sweep. Half are made without regard to the values
// that it says it takes, so that narrowing those shows too.
std::optional<double> accepted_percent(const Function& offered, CaseRunner& runner, const CaseSettings& settings) {
  constexpr uint64_t half_of_sample = 200;
  const Function* standard = offered.describe ? standard_function(offered.space.function) : nullptr;
  std::vector<Case> cases;
  for (const Function* function : {&offered, standard != nullptr ? standard : &offered}) {
    const FunctionSweep sweep(*function, {}, {.seed = cases.size(), .has_guards = false});
    for (uint64_t i = 0; i < std::min(half_of_sample, sweep.size()); ++i) {
      Case subject;
      sweep.write_case(i, subject);
      subject.space = &offered.space;
      if (!is_empty_problem(subject) && Point::of(offered, subject)) cases.push_back(std::move(subject));
    }
  }
  const auto outcomes = runner.run_each(cases, settings);
  if (cases.empty() || outcomes.size() < cases.size()) return std::nullopt;
  const auto accepted = std::ranges::count_if(outcomes, is_executed, &Outcome::status);
  return 100 * static_cast<double>(accepted) / static_cast<double>(cases.size());
}

// Losing one of two orders or transpositions is a fall of a half or a third; another seed or version of the sweep moves
// a percentage by a few points.
bool has_fallen(double percent, std::optional<double> recorded) { return recorded && percent < 0.75 * *recorded - 2; }

// To tens, so that most functions share an entry.
double rounded_down(double percent) { return percent < 20 ? std::floor(percent) : 10 * std::floor(percent / 10); }

}  // namespace

CoverageCheck::CoverageCheck(const WalkedRun& run)
    : run_(&run),
      offering_(&run.backend().offering()),
      record_(run.backend().record()),
      accepts_(offering_->entries().size()) {
  const Baseline& baseline = run.settings->baseline;
  CaseSettings settings = run.cases;
  settings.only_asks_workspace = true;
  for (size_t i = 0; i < accepts_.size(); ++i) {
    const auto& offered = offering_->entries()[i];
    if ((*run.counts)[i].cases == 0 || !offered.place_in_plugin || chosen_launch().is_in_process) continue;
    const Function& function = *offered.function;
    const auto needs_sample = [&](const Coverage& entry) {
      return entry.accepts && entry.scope.includes(record_) &&
             std::ranges::count(entry.functions, lower_case(function.space.function)) > 0;
    };
    if (baseline.file || std::ranges::any_of(baseline.coverage, needs_sample))
      accepts_[i] = accepted_percent(function, run.investigator->runner(), settings);
  }
}

std::optional<size_t> CoverageCheck::place_of(const std::string& function) const {
  const auto spaces = offering_->names().find(function);
  const auto offered = std::ranges::find_if(
      spaces, [&](const auto* space) { return offering_->entry_of(*space).place_in_plugin.has_value(); });
  return offered == spaces.end() ? std::nullopt : std::optional(offering_->index_of(**offered));
}

// Named options may keep only cases that the backend always declined. An entry with `accepts` has a better test for
// that.
bool CoverageCheck::is_gone(const std::string& function, const Coverage& entry) const {
  if (const auto place = place_of(function))
    return (*run_->counts)[*place].is_idle() && (!entry.accepts || repeats(entry));
  const auto& asked = run_->assignment->functions;
  return asked.empty() ||
         std::ranges::any_of(asked, [&](const std::string& name) { return same_letters(name, function); });
}

void CoverageCheck::check(EndRecord& end) const {
  std::set<std::string> gone;
  std::map<std::string, std::string> fallen;
  for (const auto& entry : run_->settings->baseline.coverage) {
    if (!entry.is_checked || !entry.scope.includes(record_)) continue;
    for (const auto& function : entry.functions) {
      if (is_gone(function, entry)) {
        gone.insert(function);
        continue;
      }
      const auto place = place_of(function);
      if (!place || (*run_->counts)[*place].cases == 0) continue;
      const double executes = (*run_->counts)[*place].executes();
      if (const auto accepts = accepts_[*place]; accepts && has_fallen(*accepts, entry.accepts)) {
        fallen[function] =
            fmt::format("accepts {:.0f}% of a sample of cases, and accepted {}%", *accepts, entry.accepts.value_or(0));
      } else if (repeats(entry) && has_fallen(executes, entry.executes)) {
        fallen[function] =
            fmt::format("executes {:.0f}% of its cases, and executed {}%", executes, entry.executes.value_or(0));
      }
    }
  }
  for (const auto& [function, fall] : fallen)
    end.surprises.push_back(fmt::format("{}: lost coverage: {} {}", record_.label, function, fall));
  if (run_->settings->is_shard()) {
    for (const auto& function : gone) end.idle.push_back({record_.label, function});
  } else if (!gone.empty()) {
    end.surprises.push_back(lost_coverage(record_.label, {gone.begin(), gone.end()}));
  }
}

void CoverageCheck::update(const Scope& scope, std::vector<Coverage>& entries) const {
  const CaseCounts& counts = *run_->counts;
  const auto has_run_now = [&](const std::string& function) {
    const auto place = place_of(function);
    return place && counts[*place].cases > 0 && !counts[*place].is_idle();
  };
  for (auto& entry : entries) {
    if (!entry.scope.includes(record_)) continue;
    std::erase_if(entry.functions, [&](const std::string& function) {
      return is_gone(function, entry) || (entry.scope == scope && has_run_now(function));
    });
  }
  for (size_t i = 0; i < accepts_.size(); ++i) {
    const auto function = lower_case(offering_->entries()[i].function.outline().space.function);
    if (!has_run_now(function)) continue;
    Coverage measured{scope, record_.library};
    if (const auto accepts = accepts_[i]) measured.accepts = rounded_down(*accepts);
    if (run_->settings->is_whole()) {
      measured.executes = rounded_down(counts[i].executes());
      measured.selection = run_->selection;
      if (run_->assignment->sweep_again) measured.seed = run_->cases.seed;
    }
    const auto figures = [](const Coverage& entry) {
      return std::tie(entry.scope, entry.accepts, entry.executes, entry.selection, entry.seed);
    };
    auto entry = std::ranges::find(entries, figures(measured), figures);
    // An entry that has just lost its functions lends its place in the file.
    if (entry == entries.end())
      entry = std::ranges::find_if(entries,
                                   [&](const Coverage& old) { return old.scope == scope && old.functions.empty(); });
    if (entry == entries.end()) entry = entries.insert(entry, measured);
    measured.origin = entry->origin;
    measured.functions = std::move(entry->functions);
    measured.functions.push_back(function);
    *entry = std::move(measured);
  }
  std::erase_if(entries, [](const Coverage& entry) { return entry.functions.empty(); });
}

}  // namespace ksweep

#include "run/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "operands/parallel.hpp"
#include "run/findings/conclusions.hpp"
#include "run/interruption.hpp"
#include "run/replay.hpp"
#include "space/text.hpp"

namespace ksweep {
namespace {

// The part of a session that belongs to one available backend.
class BackendRun {
 public:
  BackendRun(Assignment& assignment, size_t number, const SessionSettings& settings, Sink& sink)
      : assignment_(&assignment),
        backend_(assignment.backend.get()),
        number_(number),
        settings_(&settings),
        sink_(&sink),
        jobs_(job_count()),
        case_settings_(with_helpers(settings.cases)),
        investigator_(
            *backend_, *assignment.walk, case_settings_, settings.baseline,
            {settings.diagnoses, settings.skips_known_crashes, [this](std::string_view activity) { tick(activity); }}) {
  }

  void walk(std::optional<double> budget, EndRecord& end) {
    const int64_t start = steady_nanoseconds();
    const auto carry_on = [&](uint64_t finished) {
      fraction_ = static_cast<double>(finished) / static_cast<double>(std::max<uint64_t>(1, assignment_->walk->size()));
      if (budget) fraction_ = std::max(fraction_, static_cast<double>(steady_nanoseconds() - start) / 1e9 / *budget);
      tick(latest_ != nullptr ? std::string_view(latest_->function) : "");
      return !budget || fraction_ < 1;
    };
    Dispatcher(*backend_, *assignment_->walk, case_settings_, jobs_,
               {[&](const Dispatcher::Finished& finished) { take(finished, end); },
                [&](const Case& subject) { return investigator_.decide(subject); },
                [&](const OptionSpace& space) { return investigator_.taints(space); }, carry_on})
        .run();
    is_complete_ = true;
  }

  void conclude(bool has_twin, SessionResult& result) {
    const BackendRecord record = backend_->record();
    for (const auto& finding : findings_of(investigator_, backend_->spec(), case_settings_, settings_->command)) {
      sink_->add_finding(finding);
    }
    for (auto& [name, trait] : traits_) result.end.traits.push_back(std::move(trait));
    if (!is_complete_) return;
    std::ranges::move(unexpected_passes(investigator_, record.label), std::back_inserter(result.end.surprises));

    Scope scope = Scope::of(record);
    if (has_twin) scope.label = record.label;
    std::ranges::move(known_faults_of(investigator_, scope, case_settings_.seed),
                      std::back_inserter(result.baseline.faults));
    result.baseline.coverage.push_back(
        {{.backend = scope.backend, .label = scope.label}, record.library, check_coverage(result.end)});
  }

 private:
  int job_count() const {
    const bool runs_alone = backend_->info().has_device_memory || settings_->cases.time;
    const int wanted = settings_->jobs > 0 ? settings_->jobs : runs_alone ? 1 : available_cores();
    return static_cast<int>(std::clamp<uint64_t>(assignment_->walk->size(), 1, wanted));
  }

  CaseSettings with_helpers(CaseSettings settings) const {
    settings.helper_threads = std::max(1, available_cores() / jobs_);
    return settings;
  }

  void tick(std::string_view activity) { sink_->tick({number_, fraction_, activity}); }

  void take(const Dispatcher::Finished& finished, EndRecord& end) {
    const Outcome& outcome = finished.outcome;
    const OptionSpace* space = finished.subject.space;
    if (space != latest_) was_executed_ = &functions_run_[space->function];
    latest_ = space;
    *was_executed_ |= is_executed(outcome.status) || outcome.status == Status::skipped;
    end.totals.add(outcome.status);
    sink_->add_case({number_, finished.index, space->function, outcome, &finished.subject});
    if (!outcome.trait.empty() && outcome.status == Status::pass) note_trait(outcome.trait, finished.subject);
    investigator_.observe(finished);
    if (is_failure(outcome.status) && investigator_.was_expected()) ++end.known_failures;
  }

  void note_trait(const std::string& name, const Case& subject) {
    TraitRecord& trait = traits_[name];
    if (trait.count++ == 0) {
      CaseSettings strict = case_settings_;
      strict.strict = true;
      trait = {backend_->spec().label, name, {}, 1, replay_arguments(backend_->spec(), strict, subject)};
    }
    if (std::ranges::count(trait.functions, subject.space->function) == 0)
      trait.functions.push_back(subject.space->function);
  }

  // Reports the functions that the baseline expects and that did not run. Returns those for the new baseline.
  std::vector<std::string> check_coverage(EndRecord& end) const {
    std::set<std::string> covered;
    std::set<std::string> lost;
    for (const auto& coverage : settings_->baseline.coverage) {
      if (!coverage.scope.includes(backend_->record())) continue;
      for (const auto& function : coverage.functions) {
        const auto& asked = assignment_->functions;
        const auto spaces = backend_->offering().names().find(function);
        const bool is_offered = !spaces.empty() && backend_->offering().entry_of(*spaces[0]).place_in_plugin;
        const auto run = functions_run_.find(function);
        const bool is_lost = run != functions_run_.end()
                                 ? !run->second
                                 : !is_offered && (asked.empty() || std::ranges::count(asked, function) > 0);
        (is_lost ? lost : covered).insert(function);
      }
    }
    if (!lost.empty()) {
      end.surprises.push_back(fmt::format("{}: lost coverage: {} no longer run{}", backend_->spec().label,
                                          prose_list({lost.begin(), lost.end()}, "and"), lost.size() == 1 ? "s" : ""));
    }
    for (const auto& [function, was_executed] : functions_run_) {
      if (was_executed) covered.insert(function);
    }
    return {covered.begin(), covered.end()};
  }

  Assignment* assignment_;
  Backend* backend_;
  size_t number_;
  const SessionSettings* settings_;
  Sink* sink_;
  int jobs_;
  CaseSettings case_settings_;
  Investigator investigator_;
  std::map<std::string, TraitRecord> traits_;
  std::map<std::string, bool> functions_run_;  // whether any case of it was executed
  const OptionSpace* latest_ = nullptr;
  bool* was_executed_ = nullptr;  // the latest function's
  double fraction_ = 0;
  bool is_complete_ = false;
};

// What the old baseline says of other backends and machines.
Baseline untouched_part(const Baseline& old, const RunRecord& run) {
  const auto applies = [&](const auto& entry) {
    return std::ranges::any_of(run.backends,
                               [&](const BackendRecord& backend) { return entry.scope.includes(backend); });
  };
  Baseline rest = old;
  std::erase_if(rest.coverage, applies);
  std::erase_if(rest.faults, applies);
  return rest;
}

}  // namespace

SessionResult run_session(std::vector<Assignment>& assignments, const SessionSettings& settings, Sink& sink) {
  SessionResult result;
  RunRecord run{.seed = settings.cases.seed, .command = settings.command};
  std::vector<std::unique_ptr<BackendRun>> parts;
  for (auto& assignment : assignments) {
    const Backend& backend = *assignment.backend;
    if (backend.is_available()) {
      parts.push_back(std::make_unique<BackendRun>(assignment, parts.size(), settings, sink));
      run.backends.push_back(backend.record());
    } else {
      result.end.errors.push_back(backend.unavailability());
    }
  }

  result.baseline = untouched_part(settings.baseline, run);
  sink.begin(run);
  bool is_interrupted = false;
  for (size_t i = 0; i < parts.size() && !is_interrupted; ++i) {
    try {
      parts[i]->walk(
          settings.budget ? std::optional(*settings.budget / static_cast<double>(parts.size())) : std::nullopt,
          result.end);
    } catch (const std::exception& error) {
      result.end.errors.emplace_back(error.what());
      is_interrupted = dynamic_cast<const Interrupted*>(&error) != nullptr;
    }
    const Scope scope = Scope::of(run.backends[i]);
    parts[i]->conclude(std::ranges::count(run.backends, scope, Scope::of) > 1, result);
    parts[i].reset();
  }
  sink.end(result.end);
  return result;
}

}  // namespace ksweep

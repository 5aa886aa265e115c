#include "run/session.hpp"

#include <algorithm>
#include <set>
#include <thread>

#include "operands/parallel.hpp"
#include "results/findings.hpp"
#include "run/earlier_run.hpp"
#include "run/findings/conclusions.hpp"
#include "run/identity.hpp"
#include "run/interruption.hpp"
#include "run/replay.hpp"

namespace ksweep {
namespace {

// The part of a session that belongs to one available backend.
class BackendRun {
 public:
  BackendRun(Assignment& assignment, Share& share, size_t number, const SessionSettings& settings, Sink& sink)
      : assignment_(&assignment),
        share_(&share),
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

  // Takes the earlier cases as if they had just been run, so that findings and baselines are those of one whole run.
  void resume(const EarlierRun& earlier, EndRecord& end) {
    std::deque<uint64_t> executed;
    Case subject;
    earlier.replay(number_, [&](const CaseRecord& record) {
      throw_if_interrupted();
      assignment_->walk->write_case(record.index, subject);
      if (record.outcome.status == Status::skipped || !functions_run_.contains(subject.space->function))
        investigator_.decide(subject);
      take({record.index, subject, record.outcome, executed}, end, true);
      if (is_executed(record.outcome.status)) executed.push_back(record.index);
      if (executed.size() > Dispatcher::most_remembered) executed.pop_front();
    });
    is_complete_ = earlier.is_whole() && settings_->budget;  // its time was spent
  }

  void walk(std::optional<double> budget, EndRecord& end) {
    if (is_complete_) return;
    const int64_t start = steady_nanoseconds();
    const uint64_t to_run = share_->remaining();
    const auto carry_on = [&](uint64_t finished) {
      fraction_ = static_cast<double>(finished) / static_cast<double>(std::max<uint64_t>(1, to_run));
      if (budget) fraction_ = std::max(fraction_, static_cast<double>(steady_nanoseconds() - start) / 1e9 / *budget);
      tick(latest_ != nullptr ? std::string_view(latest_->function) : "");
      return !budget || fraction_ < 1;
    };
    Dispatcher(*backend_, *assignment_->walk, *share_, case_settings_, jobs_,
               {[&](const Dispatcher::Finished& finished) { take(finished, end, false); },
                [&](const Case& subject) { return investigator_.decide(subject); },
                [&](const OptionSpace& space) { return investigator_.taints(space); }, carry_on})
        .run();
    is_complete_ = true;
  }

  void conclude(bool has_twin, std::vector<Finding>& findings, SessionResult& result) {
    const BackendRecord record = backend_->record();
    std::ranges::move(findings_of(investigator_, backend_->spec(), case_settings_, settings_->command),
                      std::back_inserter(findings));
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
  // Ranks that their launcher has not bound to cores of their own share the machine's.
  int own_cores() const {
    const int cores = available_cores();
    const bool is_bound = cores < static_cast<int>(std::thread::hardware_concurrency());
    return is_bound ? cores : std::max(1, cores / static_cast<int>(settings_->rank.local_count));
  }

  int job_count() const {
    const bool runs_alone = backend_->info().has_device_memory || settings_->cases.time;
    const int wanted = settings_->jobs > 0 ? settings_->jobs : runs_alone ? 1 : own_cores();
    return static_cast<int>(std::clamp<uint64_t>(share_->remaining(), 1, wanted));
  }

  CaseSettings with_helpers(CaseSettings settings) const {
    settings.helper_threads = std::max(1, own_cores() / jobs_);
    settings.share_company_among(assignment_->walk->size());
    return settings;
  }

  void tick(std::string_view activity) { sink_->tick({number_, fraction_, activity}); }

  void take(const Dispatcher::Finished& finished, EndRecord& end, bool is_resumed) {
    const Outcome& outcome = finished.outcome;
    const OptionSpace* space = finished.subject.space;
    if (space != latest_) was_executed_ = &functions_run_[space->function];
    latest_ = space;
    *was_executed_ |= gives_coverage(outcome.status);
    end.totals.add(outcome.status);
    if (is_resumed) ++end.resumed;
    sink_->add_case({number_, finished.index, space->function, outcome, &finished.subject, {}, is_resumed});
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
    if (settings_->rank.shard.count > 1) {
      for (const auto& function : lost) end.idle.push_back({backend_->spec().label, function});
    } else if (!lost.empty()) {
      end.surprises.push_back(lost_coverage(backend_->spec().label, {lost.begin(), lost.end()}));
    }
    for (const auto& [function, was_executed] : functions_run_) {
      if (was_executed) covered.insert(function);
    }
    return {covered.begin(), covered.end()};
  }

  Assignment* assignment_;
  Share* share_;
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
  for (auto& fault : rest.faults) {
    for (const auto& backend : run.backends) {
      if (fault.scope.kernels.size() > 1 && fault.scope.includes(backend))
        std::erase(fault.scope.kernels, backend.kernels);
    }
  }
  std::erase_if(rest.coverage, applies);
  std::erase_if(rest.faults, applies);
  return rest;
}

std::vector<std::string> modes_of(const CaseSettings& settings) {
  std::vector<std::string> modes;
  if (settings.strict) modes.emplace_back("--strict");
  if (settings.estimate) modes.emplace_back("--estimate");
  if (settings.time) modes.emplace_back("--time");
  if (settings.cold_caches) modes.emplace_back("--cold");
  if (settings.callers > 1) modes.push_back("--callers " + std::to_string(settings.callers));
  return modes;
}

BackendRecord record_of(const Assignment& assignment, bool with_keys) {
  BackendRecord record = assignment.backend->record();
  if (!with_keys) return record;
  record.walk = key_of(*assignment.walk, assignment.named_key);
  record.files = key_of_files(*assignment.backend);
  return record;
}

}  // namespace

SessionResult run_session(std::vector<Assignment>& assignments, const SessionSettings& settings, Sink& sink,
                          EarlierRun* earlier) {
  SessionResult result;
  RunRecord run{.seed = settings.cases.seed,
                .command = settings.command,
                .shard = settings.rank.shard,
                .modes = modes_of(settings.cases)};
  std::vector<Assignment*> available;
  std::vector<const Walk*> walks;
  std::vector<Share> shares;
  for (auto& assignment : assignments) {
    if (!assignment.backend->is_available()) {
      result.end.errors.push_back(assignment.backend->unavailability());
      continue;
    }
    available.push_back(&assignment);
    walks.push_back(assignment.walk.get());
    shares.emplace_back(assignment.walk->size(), run.shard);
    run.backends.push_back(record_of(assignment, settings.is_stored));
  }
  if (earlier != nullptr) earlier->match(run, walks, shares);
  std::vector<std::unique_ptr<BackendRun>> parts;
  for (size_t i = 0; i < available.size(); ++i)
    parts.push_back(std::make_unique<BackendRun>(*available[i], shares[i], i, settings, sink));

  result.baseline = untouched_part(settings.baseline, run);
  sink.begin(run);
  std::vector<Finding> findings;
  bool is_interrupted = false;
  for (size_t i = 0; i < parts.size() && !is_interrupted; ++i) {
    try {
      if (earlier != nullptr) parts[i]->resume(*earlier, result.end);
      parts[i]->walk(
          settings.budget ? std::optional(*settings.budget / static_cast<double>(parts.size())) : std::nullopt,
          result.end);
    } catch (const std::exception& error) {
      result.end.errors.emplace_back(error.what());
      result.end.is_cut_short = true;
      is_interrupted = dynamic_cast<const Interrupted*>(&error) != nullptr;
    }
    const Scope scope = Scope::of(run.backends[i]);
    parts[i]->conclude(std::ranges::count(run.backends, scope, Scope::of) > 1, findings, result);
    parts[i].reset();
  }
  for (const auto& finding : findings) sink.add_finding(finding);
  sink.end(result.end);
  return result;
}

}  // namespace ksweep

#include "session/session.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <thread>

#include "base/interruption.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "findings/conclusions.hpp"
#include "results/findings.hpp"
#include "session/baseline_judge.hpp"
#include "session/earlier_run.hpp"
#include "supervisor/identity.hpp"
#include "supervisor/replay.hpp"

namespace ksweep {
namespace {

std::vector<std::string> modes_of(const CaseSettings& settings) {
  std::vector<std::string> modes;
  if (settings.strict) modes.emplace_back("--strict");
  if (settings.estimate) modes.emplace_back("--estimate");
  if (settings.time) modes.emplace_back("--time");
  if (settings.cold_caches) modes.emplace_back("--cold");
  if (settings.callers > 1) modes.push_back("--callers " + std::to_string(settings.callers));
  return modes;
}

// A library that hangs in so many functions, with no call returning in between, would most likely hang in all the
// others.
constexpr size_t most_hanging_functions = 3;

bool is_asked_for(const Assignment& assignment, const OfferedFunctions::Entry& entry) {
  const auto& asked = assignment.functions;
  if (asked.empty()) return entry.is_swept_by_default();
  return entry.place_in_plugin && std::ranges::count(asked, entry.function.outline().space.function) > 0;
}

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
        selection_(trim(fmt::format("{} {}", assignment.selection, fmt::join(modes_of(settings.cases), " ")))),
        investigator_(*backend_, *assignment.walk, case_settings_, settings.baseline,
                      {settings.diagnoses, settings.skips_known_crashes, selection_,
                       [this](std::string_view activity) { tick(activity); }}),
        counts_(backend_->offering()) {}

  // Takes the earlier cases as if they had just been run, so that findings and baselines are those of one whole run.
  void resume(const EarlierRun& earlier, EndRecord& end) {
    std::deque<uint64_t> executed;
    Case subject;
    earlier.replay(number_, [&](const CaseRecord& record) {
      throw_if_interrupted();
      assignment_->walk->write_case(record.index, subject);
      if (record.outcome.status == Status::skipped || !counts_.has_reached(*subject.space))
        investigator_.decide(subject);
      take({record.index, subject, record.outcome, executed}, end, true);
      if (is_executed(record.outcome.status)) executed.push_back(record.index);
      if (executed.size() > Dispatcher::most_remembered) executed.pop_front();
    });
    has_spent_budget_ = earlier.is_whole() && settings_->budget;
  }

  void walk(std::optional<double> budget, EndRecord& end) {
    const int64_t start = steady_nanoseconds();
    const uint64_t to_run = share_->remaining();
    const auto carry_on = [&](uint64_t finished) {
      fraction_ = static_cast<double>(finished) / static_cast<double>(std::max<uint64_t>(1, to_run));
      if (budget) fraction_ = std::max(fraction_, static_cast<double>(steady_nanoseconds() - start) / 1e9 / *budget);
      tick(latest_ != nullptr ? std::string_view(latest_->function) : "");
      return (!budget || fraction_ < 1) && !has_given_up();
    };
    if (!has_spent_budget_) {
      Dispatcher(*backend_, *assignment_->walk, *share_, case_settings_, jobs_,
                 {[&](const Dispatcher::Finished& finished) { take(finished, end, false); },
                  [&](const Case& subject) { return investigator_.decide(subject); },
                  [&](const OptionSpace& space) { return investigator_.taints(space); }, carry_on})
          .run();
    }
    counts_.add_skipped(investigator_);
    if (share_->remaining() > 0) report_early_end(end);
  }

  WalkedRun walked() { return {assignment_, settings_, case_settings_, jobs_, selection_, &investigator_, &counts_}; }

  // Whether a case of the function, family or group was run.
  bool has_run(const std::string& name) const {
    return std::ranges::any_of(backend_->offering().names().find(name),
                               [&](const OptionSpace* space) { return counts_.has_run(*space); });
  }

  void conclude(std::vector<Finding>& findings, EndRecord& end) {
    std::ranges::move(
        Concluder::registered().findings_of(investigator_, backend_->spec(), case_settings_, settings_->command),
        std::back_inserter(findings));
    for (auto& [name, trait] : traits_) end.traits.push_back(std::move(trait));
    note_limits(end);
  }

 private:
  // A few cases more cost little, and spare the user an incomplete run.
  bool has_given_up() const {
    return hanging_.size() >= most_hanging_functions && share_->remaining() > most_hanging_functions;
  }

  void note_limits(EndRecord& end) const {
    std::map<std::string, std::vector<std::string>> limited;
    for (const FunctionInfo& function : backend_->info().functions) {
      if (!function.limits.empty() && has_run(function.name)) limited[function.limits].push_back(function.name);
    }
    for (const auto& [limits, names] : limited) {
      end.notes.push_back(
          fmt::format("{}: tested {} only with {}", backend_->spec().label, prose_list(names, "and"), limits));
    }
  }

  // Names the functions that were asked for and that the run did not get to.
  void report_early_end(EndRecord& end) const {
    const auto& label = backend_->spec().label;
    std::vector<std::string> left;
    for (const auto& entry : backend_->offering().entries()) {
      if (!is_asked_for(*assignment_, entry)) continue;
      const OptionSpace& space = entry.function.outline().space;
      if (!counts_.has_run(space) && !counts_.has_declined(space)) left.push_back(space.function);
    }
    if (has_given_up()) {
      end.errors.push_back(fmt::format("{}: stopped early, since {} hung and no call returned in between{}", label,
                                       prose_list({hanging_.begin(), hanging_.end()}, "and"),
                                       left.empty() ? "" : "; " + none_ran(left)));
    } else if (settings_->is_shard()) {
      for (const auto& function : left) end.not_run.push_back({label, function});
    } else if (!left.empty()) {
      end.errors.push_back(fmt::format("{}: the budget was spent, and {}", label, none_ran(left)));
    }
  }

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
    settings.share_concurrent_time_among(assignment_->walk->size());
    return settings;
  }

  void tick(std::string_view activity) { sink_->tick({number_, fraction_, activity}); }

  void take(const Dispatcher::Finished& finished, EndRecord& end, bool is_resumed) {
    const Outcome& outcome = finished.outcome;
    const OptionSpace* space = finished.subject.space;
    latest_ = space;
    counts_.add(finished.subject, outcome.status);
    end.totals.add(outcome.status);
    if (is_resumed) ++end.resumed;
    sink_->add_case({number_, finished.index, space->function, outcome, &finished.subject, {}, is_resumed});
    if (!outcome.trait.empty() && outcome.status == Status::pass) note_trait(outcome.trait, finished.subject);
    const bool is_new_failure = investigator_.observe(finished);
    if (outcome.status == Status::timeout) {
      if (is_new_failure && !is_resumed) hanging_.insert(space->function);
    } else if (!hanging_.empty() && is_executed(outcome.status) && !is_empty_problem(finished.subject)) {
      hanging_.clear();
    }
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

  Assignment* assignment_;
  Share* share_;
  Backend* backend_;
  size_t number_;
  const SessionSettings* settings_;
  Sink* sink_;
  int jobs_;
  CaseSettings case_settings_;
  std::string selection_;
  Investigator investigator_;
  CaseCounts counts_;
  std::map<std::string, TraitRecord> traits_;
  std::set<std::string> hanging_;  // the functions that have hung since a call last returned
  const OptionSpace* latest_ = nullptr;
  double fraction_ = 0;
  bool has_spent_budget_ = false;  // in the earlier run
};

// The baseline without the entries that this run will bring up to date.
Baseline untouched_part(Baseline baseline, const std::vector<Assignment*>& available) {
  for (const Assignment* assignment : available) {
    const Backend& backend = *assignment->backend;
    BaselineJudge::registered().set_aside_entries(baseline, backend.record(), backend.offering().names());
  }
  return baseline;
}

// A shard leaves it to the merge, since another shard may have run them.
void report_not_run(const std::vector<std::string>& names, const RunRecord& run, EndRecord& end) {
  if (names.empty() || end.is_cut_short || run.backends.empty()) return;
  if (run.shard.count == 1) return end.errors.push_back(none_ran(names) + ", though the run asks for it");
  for (const auto& name : names) {
    if (std::ranges::count(end.not_run, name, &IdleFunction::function) == 0)
      end.not_run.push_back({run.backends[0].label, name});
  }
}

BackendRecord record_of(const Assignment& assignment, bool with_keys) {
  BackendRecord record = assignment.backend->record();
  for (const auto& entry : assignment.backend->offering().entries()) {
    if (!is_asked_for(assignment, entry)) continue;
    record.functions.push_back(entry.function->space.function);
    for (const Option& option : entry.function->space.options) {
      if (option.role == Role::backend || option.role == Role::condition)
        record.defaults.try_emplace(option.name, to_text(option.default_value));
    }
  }
  if (!with_keys) return record;
  record.walk = key_of(*assignment.walk, assignment.named_key);
  record.files = key_of_files(*assignment.backend);
  record.loaded = keys_of(assignment.backend->libraries());
  return record;
}

}  // namespace

SessionResult run_session(std::vector<Assignment>& assignments, const SessionSettings& settings, Sink& sink,
                          EarlierRun* earlier) {
  SessionResult result;
  RunRecord run{.seed = settings.cases.seed,
                .command = settings.command,
                .shard = settings.rank.shard,
                .modes = modes_of(settings.cases),
                .unreplayed = settings.unreplayed};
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

  result.baseline = untouched_part(settings.baseline, available);
  sink.begin(run);
  std::vector<Finding> findings;
  auto not_run = settings.named_functions;
  bool is_interrupted = false;
  for (size_t i = 0; i < parts.size() && !is_interrupted; ++i) {
    try {
      if (earlier != nullptr) parts[i]->resume(*earlier, result.end);
      parts[i]->walk(
          settings.budget ? std::optional(*settings.budget / static_cast<double>(parts.size())) : std::nullopt,
          result.end);
      const bool has_twin = std::ranges::count(run.backends, Scope::of(run.backends[i]), Scope::of) > 1;
      BaselineJudge::registered().judge(parts[i]->walked(), has_twin, result);
    } catch (const std::exception& error) {
      BaselineJudge::registered().judge_part(parts[i]->walked(), result.end);
      result.end.errors.emplace_back(error.what());
      result.end.is_cut_short = true;
      is_interrupted = dynamic_cast<const Interrupted*>(&error) != nullptr;
    }
    parts[i]->conclude(findings, result.end);
    std::erase_if(not_run, [&](const std::string& name) { return parts[i]->has_run(name); });
    parts[i].reset();
  }
  report_not_run(not_run, run, result.end);
  Concluder::registered().join_kernel_sets(findings, run.backends);
  for (const auto& finding : findings) sink.add_finding(finding);
  sink.end(result.end);
  return result;
}

}  // namespace ksweep

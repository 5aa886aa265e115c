#include "findings/investigator.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/random_stream.hpp"
#include "base/usage_error.hpp"
#include "findings/diagnosis.hpp"
#include "findings/known_faults.hpp"
#include "findings/magnitude.hpp"
#include "supervisor/launch.hpp"

namespace ksweep {
namespace {

// Beyond these, a function's further failures are only counted. One fault seldom needs more than a few rules, such as
// one for each order and transposition, and a reader would not get through more.
constexpr int most_causes = 12;
constexpr int most_causes_for_one_place = 3;
constexpr double most_diagnosis_cost = 60;
constexpr double diagnosis_backstop_seconds = 300;

// When a crash or hang has cost enough for the cases that it would strike to be skipped. Without a rule those are all
// the function's, so more must have been lost.
struct LossLimit {
  uint64_t crashes;
  uint64_t hangs;
  double hung_seconds;
};
constexpr LossLimit limit_with_rule{.crashes = 50, .hangs = 5, .hung_seconds = 30};
constexpr LossLimit limit_without_rule{.crashes = 100, .hangs = 8, .hung_seconds = 300};

class WorkerRunner : public CaseRunner {
 public:
  explicit WorkerRunner(Backend& backend)
      : worker_(backend),
        starts_slowly_(backend.info().has_device_memory ||
                       backend.info().has_trait(KSWEEP_TRAIT_COMPILES_ON_FIRST_USE)) {}

  std::vector<Outcome> run_each(std::span<const Case> cases, const CaseSettings& settings) override {
    return worker_.run_each(cases, settings);
  }
  void restart() override { worker_.restart(); }
  bool is_fresh() const override { return worker_.is_fresh(); }
  bool starts_slowly() const override { return starts_slowly_; }
  double seconds() const override { return static_cast<double>(steady_nanoseconds()) / 1e9; }

 private:
  Worker worker_;
  bool starts_slowly_;
};

}  // namespace

Investigator::Investigator(Backend& backend, const Walk& walk, const CaseSettings& settings, const Baseline& baseline,
                           Options options)
    : offering_(&backend.offering()),
      walk_(&walk),
      settings_(settings),
      options_(std::move(options)),
      samples_passes_(baseline.file != nullptr),
      runner_(std::make_unique<WorkerRunner>(backend)),
      histories_(offering_->entries().size()) {
  const BackendRecord record = backend.record();
  for (const auto& fault : baseline.faults) {
    if (!fault.scope.includes(record)) continue;
    const auto spaces = offering_->names().find(fault.function);
    if (spaces.empty() && fault.excuses)
      throw UsageError(fault.place, unknown_name("function", fault.function, offering_->names().all_names()));
    // How often a race is lost depends on the machine's load.
    const bool is_comparable = fault.selection == options_.selection && settings.callers == 1;
    for (const auto* space : spaces) {
      add_cause(cause_from(fault, *offering_->entry_of(*space).function, offering_->names(), is_comparable),
                histories_[offering_->index_of(*space)].causes);
    }
  }
}

// Each entry's own case is run, because the walk may not reach it, and will skip it if it is a crash.
void Investigator::confirm_known(FunctionHistory& history) {
  history.has_begun = true;
  if (chosen_launch().is_in_process) return;  // there is no second worker
  for (auto& cause : history.causes) {
    if (cause.known == nullptr || cause.repeats == Repeats::sometimes || cause.known->smallest.text.empty()) continue;
    CaseSettings settings = settings_;
    settings.seed = cause.known->seed.value_or(settings.seed);
    Prober prober(*runner_, settings, cause.smallest.outcome, {});
    prober.start_stage();
    // An entry that was written by hand may have no seed, and a rare fault.
    const auto result = prober.test(cause.smallest.point, Prober::most_draws);
    cause.seed = settings.seed;
    cause.has_passed = result == Prober::Result::passes;
    cause.is_confirmed = result == Prober::Result::fails;
    if (!cause.is_confirmed) continue;
    cause.smallest = prober.failure();
    cause.severity = cause.smallest.severity();
    cause.magnitude = magnitude_of(cause.smallest);
    cause.worsening = worsening_of(cause.allowed_magnitude, cause.magnitude);
    if (!cause.known->frequency && cause.worsening.empty()) compare_with_note(cause);
  }
}

bool Investigator::skips(const Cause& cause, const FunctionHistory& history) const {
  const bool is_hang = cause.symptom() == Symptom::hang;
  if (!cause.is_confirmed || (!is_hang && cause.symptom() != Symptom::crash)) return false;
  // Where most cases of an entry pass, or it has no rule, they must be run to see whether it is still as rare.
  const bool is_predictable = cause.has_rule() && (cause.known == nullptr || cause.known->frequency.value_or(1) >= 0.5);
  if (!is_predictable && cause.known != nullptr && !cause.is_too_frequent()) return false;
  if (is_predictable && options_.skips_at_once) return true;
  const LossLimit& limit = is_predictable ? limit_with_rule : limit_without_rule;
  if (is_hang && static_cast<double>(cause.count) * settings_.limit.seconds >= limit.hung_seconds) return true;
  return (is_hang || cause.smallest.outcome.ends_worker()) && cause.count >= (is_hang ? limit.hangs : limit.crashes) &&
         (is_predictable || cause.count > history.passed);
}

std::optional<Outcome> Investigator::decide(const Case& subject) {
  const size_t function = offering_->index_of(*subject.space);
  FunctionHistory& history = histories_[function];
  if (!history.has_begun) confirm_known(history);
  std::optional<Point> point;
  for (auto& cause : history.causes) {
    if (!skips(cause, history)) continue;
    if (!point) point = Point::of(*offering_->entries()[function].function, subject);
    if (!point || !holds(cause.rule, *point)) continue;
    ++cause.skipped;
    return Outcome::of(Status::skipped,
                       fmt::format("it {} a known {} of {}", cause.has_rule() ? "matches" : "may repeat",
                                   name_of(cause.symptom()), subject.space->function));
  }
  return std::nullopt;
}

bool Investigator::taints(const OptionSpace& space) const {
  return std::ranges::any_of(histories_[offering_->index_of(space)].causes,
                             [](const Cause& cause) { return cause.smallest.outcome.ends_worker(); });
}

void Investigator::count_pass(const Dispatcher::Finished& finished, FunctionHistory& history) const {
  ++history.passed;
  // A uniform sample (Vitter's algorithm R), which holds the whole default sweep of most functions.
  constexpr size_t sample_size = 16384;
  if (samples_passes_ && history.passed <= sample_size) {
    history.passing_sample.push_back(finished.index);
  } else if (samples_passes_) {
    const uint64_t place = RandomStream{finished.index}.below(history.passed);
    if (place < sample_size) history.passing_sample[place] = finished.index;
  }
  if (history.causes.empty() || history.causes[0].known == nullptr) return;  // the known ones come first
  const auto point = Point::of(history.causes[0].smallest.point.function(), finished.subject);
  for (auto& cause : history.causes) {
    if (cause.known == nullptr || !point || !holds(cause.rule, *point)) continue;
    ++cause.passed;
    cause.has_passed |= cause.has_rule() && !point->is_trivial();
  }
}

bool Investigator::observe(const Dispatcher::Finished& finished) {
  const size_t function = offering_->index_of(*finished.subject.space);
  FunctionHistory& history = histories_[function];
  if (finished.outcome.status == Status::pass) count_pass(finished, history);
  if (!is_failure(finished.outcome.status)) return false;
  const auto point = Point::of(*offering_->entries()[function].function, finished.subject);
  if (!point) return true;  // an earlier call's damage brought the worker down

  const Failure failure{*point, finished.outcome};
  const double start = runner_->seconds();
  Cause& cause = finished.outcome.other_callers.empty() ? account_for(failure, finished.earlier, history)
                                                        : account_for_race(failure, history.causes);
  history.seconds += runner_->seconds() - start;
  ++cause.count;
  if (cause.indices.size() < Finding::most_indices) cause.indices.push_back(finished.index);
  cause.severity = cause.is_confirmed ? std::min(cause.severity, failure.severity()) : failure.severity();
  if (!cause.has_rule()) cause.seen_values.add(*point);
  const Magnitude magnitude = magnitude_of(failure);
  cause.magnitude.merge(magnitude);
  // The finding must show a case that is worse than its entry, if there is one.
  const auto worsening =
      cause.known != nullptr && cause.worsening.empty() ? worsening_of(cause.allowed_magnitude, magnitude) : "";
  if (!cause.is_confirmed || !worsening.empty()) {
    cause.smallest = failure;
    cause.seed.reset();
    cause.worsening = worsening;
  }
  cause.is_confirmed = true;
  // Later merging must keep these inside the rule.
  constexpr uint64_t most_remembered = 300;
  if (cause.count <= most_remembered && cause.has_rule() && holds(cause.rule, *point))
    cause.evidence.push_back({*point, true});
  return !cause.is_expected();
}

// Stray accesses to one operand are most likely one fault, and so are errors that are only just too large. So those get
// fewer diagnoses than other failures.
Cause* Investigator::only_count(const Failure& failure, FunctionHistory& history) const {
  auto& causes = history.causes;
  const bool is_slight = failure.is_slight();
  const auto& operand = failure.outcome.operand;
  const auto is_same_place = [&](const Cause& cause) {
    return cause.symptom() == failure.outcome.symptom && cause.smallest.outcome.operand == operand &&
           (cause.is_slight || !is_slight);
  };
  const auto untried = std::ranges::find_if(causes, [&](const Cause& cause) {
    return cause.repeats == Repeats::untried && cause.known == nullptr && is_same_place(cause) &&
           cause.is_slight == is_slight;
  });
  if (untried != causes.end()) {
    if (is_smaller(failure.point, untried->smallest.point)) untried->smallest = failure;
    return &*untried;
  }
  const auto like_this =
      std::ranges::count_if(causes, [&](const Cause& cause) { return is_same_place(cause) && cause.known == nullptr; });
  const int most = operand.empty() && !is_slight ? most_causes : most_causes_for_one_place;
  const bool has_enough = static_cast<double>(like_this) >= most * failure.point.function().sweep.probing;
  const bool has_budget = history.cost <= most_diagnosis_cost && history.seconds <= diagnosis_backstop_seconds;
  if (options_.diagnoses && !has_enough && has_budget) return nullptr;
  const size_t added = add_cause({.smallest = failure, .repeats = Repeats::untried, .is_slight = is_slight}, causes);
  return &causes[added];
}

Cause& Investigator::account_for_race(const Failure& failure, std::vector<Cause>& causes) {
  // A baseline knows a race only as a fault that does not repeat alone.
  const auto same = std::ranges::find_if(causes, [&](const Cause& cause) {
    return cause.symptom() == failure.outcome.symptom &&
           (cause.repeats == Repeats::in_a_race || (cause.known != nullptr && cause.repeats == Repeats::sometimes));
  });
  // The first case to lose a race may do so only rarely, so a few later ones get the chance to be a simpler replay.
  constexpr uint64_t most_tries = 8;
  const bool is_new = same == causes.end();
  if (!is_new && (same->prelude.empty() || same->count >= most_tries || !options_.diagnoses)) return *same;
  std::vector<Case> concurrent;
  for (const auto& text : failure.outcome.other_callers) concurrent.push_back(case_from({text}, offering_->names()));
  if (!is_new) {
    std::vector<Cause> tried;
    Diagnosis(*runner_, settings_, failure, tried).find_race(concurrent);
    if (tried[0].prelude.empty()) {
      same->smallest = tried[0].smallest;
      same->prelude.clear();
    }
    return *same;
  }
  if (options_.diagnoses) return causes[Diagnosis(*runner_, settings_, failure, causes).find_race(concurrent)];
  return causes[add_cause({.smallest = failure, .repeats = Repeats::in_a_race, .prelude = concurrent}, causes)];
}

Cause& Investigator::account_for(const Failure& failure, const std::deque<uint64_t>& earlier,
                                 FunctionHistory& history) {
  auto& causes = history.causes;
  if (Cause* known = best_entry_for(failure, causes)) return *known;
  const Symptom symptom = failure.outcome.symptom;
  const auto find = [&](auto is_wanted) {
    return std::ranges::find_if(causes,
                                [&](const Cause& cause) { return cause.symptom() == symptom && is_wanted(cause); });
  };
  if (const auto ruled = find([&](const Cause& cause) { return cause.explains(failure.point, symptom); });
      ruled != causes.end()) {
    return *ruled;
  }
  const auto erratic = find(
      [](const Cause& cause) { return cause.repeats == Repeats::after_others || cause.repeats == Repeats::sometimes; });
  // Once a function fails erratically, only some of its further failures are worth a new process.
  constexpr uint64_t always_retested = 20;
  if (erratic != causes.end() && ++history.retests > always_retested && history.retests % always_retested != 0)
    return *erratic;

  if (Cause* counted = only_count(failure, history)) return *counted;

  if (options_.announce)
    options_.announce(
        fmt::format("finding the cause of a {} in {}", name_of(symptom), failure.point.function().space.function));
  Diagnosis diagnosis(*runner_, settings_, failure, causes);
  size_t place = erratic - causes.begin();
  if (diagnosis.repeats_alone()) {
    place = diagnosis.find_rule();
  } else if (erratic == causes.end()) {
    std::vector<Case> cases(earlier.size());
    for (size_t i = 0; i < cases.size(); ++i) walk_->write_case(earlier[i], cases[i]);
    place = diagnosis.find_prelude(std::move(cases));
  }
  history.cost += diagnosis.cost();
  return causes[place];
}

}  // namespace ksweep

#include "findings/investigator.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/random_stream.hpp"
#include "base/usage_error.hpp"
#include "findings/call_stack.hpp"
#include "findings/conclusions.hpp"
#include "findings/diagnosis.hpp"
#include "findings/known_faults.hpp"
#include "findings/magnitude.hpp"
#include "findings/siblings.hpp"
#include "supervisor/launch.hpp"

namespace ksweep {
namespace {

// Beyond these, a function's further failures are only counted. One fault seldom needs more than a few rules, such as
// one for each order and transposition, and a reader would not get through more.
constexpr int most_causes = 12;
constexpr int most_causes_for_one_place = 2;
constexpr double most_diagnosis_cost = 20;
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
constexpr uint64_t most_device_faults = 3;  // in a guard or under a sanitizer, without a rule

class WorkerRunner : public CaseRunner {
 public:
  explicit WorkerRunner(Backend& backend)
      : worker_(backend),
        starts_slowly_(backend.info().has_device_memory ||
                       backend.info().has_trait(KSWEEP_TRAIT_COMPILES_ON_FIRST_USE)),
        has_mapped_guards_(backend.info().guarding == KSWEEP_GUARDING_MAPPED) {}

  std::vector<Outcome> run_each(std::span<const Case> cases, const CaseSettings& settings) override {
    auto outcomes = worker_.run_each(cases, settings);
    has_faulted_ = has_mapped_guards_ && !outcomes.empty() && outcomes.back().status == Status::crash;
    return outcomes;
  }
  void restart() override { worker_.restart(); }
  // Finding where a device faults is slow even if the process survives it.
  bool is_fresh() const override { return worker_.is_fresh() || has_faulted_; }
  bool starts_slowly() const override { return starts_slowly_; }
  double seconds() const override { return static_cast<double>(steady_nanoseconds()) / 1e9; }

 private:
  Worker worker_;
  bool starts_slowly_;
  bool has_mapped_guards_;
  bool has_faulted_ = false;
};

// A case under plain conditions comes first, since nothing has shown that others matter.
bool is_simpler(const Point& left, const Point& right) {
  const auto unusual = [](const Point& point) {
    return std::ranges::count_if(options_in(point.function().space, {Role::condition}),
                                 [&](size_t option) { return point[option] != plain_value(point.options()[option]); });
  };
  return unusual(left) != unusual(right) ? unusual(left) < unusual(right) : is_smaller(left, right);
}

// An access that a wider alignment hid in the probes shows again at sizes that leave no gap before the guard.
bool may_reach_guard(const Cause& cause, const Point& point) {
  const auto align = cause.space().find("align");
  const auto tightest = align ? point.with(*align, plain_value(point.options()[*align])) : std::nullopt;
  return tightest && cause.symptom() == Symptom::crash && holds(cause.rule, *tightest);
}

// Whether the cause needs a special kind of inputs, and the case has that kind.
bool needs_the_same_kind(const Cause& cause, const Point& point) {
  return cause.needs_special_values() && std::ranges::all_of(cause.rule, [&](const Condition& condition) {
           return !cause.option_of(condition).picks_values || condition.holds(point);
         });
}

}  // namespace

Investigator::Investigator(Backend& backend, const Walk& walk, const CaseSettings& settings, const Baseline& baseline,
                           Options options)
    : offering_(&backend.offering()),
      walk_(&walk),
      settings_(settings),
      options_(std::move(options)),
      // The larger one holds the whole default sweep of most functions.
      sample_size_(baseline.file != nullptr ? 16384 : 4096),
      is_on_device_(backend.info().has_device_memory),
      is_sanitized_(backend.info().guarding == KSWEEP_GUARDING_EXACT),
      runner_(std::make_unique<WorkerRunner>(backend)),
      histories_(offering_->entries().size()) {
  const BackendRecord record = backend.record();
  for (const auto& fault : baseline.faults) {
    const auto spaces = offering_->names().find(fault.function);
    if (!fault.scope.includes(record)) {
      if (!fault.excuses || !Scope{fault.scope.backend, fault.scope.label}.includes(record)) continue;
      for (const auto* space : spaces) histories_[offering_->index_of(*space)].ignored.push_back(&fault);
      continue;
    }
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
    if (!cause.has_case || cause.repeats == Repeats::sometimes) continue;
    CaseSettings settings = settings_;
    settings.seed = cause.known->seed.value_or(settings.seed);
    Prober prober(*runner_, settings, cause.smallest, {});
    prober.start_stage();
    // An entry that was written by hand may have no seed, and a rare fault.
    const auto result = prober.test(cause.smallest.point, Prober::most_draws);
    cause.seed = settings.seed;
    cause.has_passed = result == Prober::Result::passes;
    cause.is_confirmed = result == Prober::Result::fails;
    if (!cause.is_confirmed) continue;
    cause.smallest = prober.failure();
    if (auto instruction = instruction_of(cause.smallest.outcome); !instruction.empty())
      cause.instructions.insert(std::move(instruction));
    cause.is_slow = cause.rule_names(Role::size) && prober.test_pace(cause.smallest.point) == Prober::Pace::slow;
    cause.severity = cause.smallest.severity();
    cause.magnitude = magnitude_of(cause.smallest);
    cause.worsening = worsening_of(cause.allowed_magnitude, cause.magnitude);
    if (!cause.known->frequency && cause.worsening.empty()) compare_with_note(cause);
  }
}

bool Investigator::skips(const Cause& cause, const FunctionHistory& history) const {
  const bool is_hang = cause.symptom() == Symptom::hang || cause.is_slow;
  // An access to a guard page costs no more than a case that passes, except on a device.
  const bool is_dear = cause.symptom() == Symptom::crash && (cause.smallest.outcome.ends_worker() || is_on_device_);
  if (!cause.is_confirmed || (!is_hang && !is_dear)) return false;
  // Where most cases of an entry pass, or it has no rule, they must be run to see whether it is still as rare.
  const bool is_predictable = cause.has_rule() && (cause.known == nullptr || cause.known->frequency.value_or(1) >= 0.5);
  if (!is_predictable && cause.known != nullptr && !cause.is_too_frequent()) return false;
  if (is_predictable && options_.skips_at_once) return true;
  const LossLimit& limit = is_predictable ? limit_with_rule : limit_without_rule;
  if (is_hang && static_cast<double>(cause.count) * settings_.limit.seconds >= limit.hung_seconds) return true;
  if (!is_hang && (is_sanitized_ || !cause.smallest.outcome.ends_worker()))
    return cause.count >= (is_predictable ? limit.crashes : most_device_faults);
  return cause.count >= (is_hang ? limit.hangs : limit.crashes) && (is_predictable || cause.count > history.passed);
}

std::optional<Outcome> Investigator::decide(const Case& subject) {
  const size_t function = offering_->index_of(*subject.space);
  FunctionHistory& history = histories_[function];
  if (!history.has_begun) confirm_known(history);
  std::optional<Point> point;
  for (auto& cause : history.causes) {
    if (!skips(cause, history)) continue;
    if (!point) point = Point::of(*offering_->entries()[function].function, subject);
    if (!point || !(holds(cause.rule, *point) || may_reach_guard(cause, *point))) continue;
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

const FunctionHistory* Investigator::history_of(const std::string& function) const {
  const auto spaces = offering_->names().find(function);
  return spaces.size() == 1 ? &histories_[offering_->index_of(*spaces[0])] : nullptr;
}

RunCases Investigator::cases_of(std::span<const Cause* const> causes) const {
  const Function& function = causes[0]->smallest.point.function();
  const auto add = [&](std::span<const uint64_t> indices, std::vector<Point>& points) {
    Case subject;
    for (const uint64_t index : indices) {
      walk_->write_case(index, subject);
      if (auto point = Point::of(function, subject)) points.push_back(std::move(*point));
    }
  };
  const auto per_point = [](uint64_t count, const std::vector<Point>& points) {
    return static_cast<double>(count) / static_cast<double>(std::max<size_t>(1, points.size()));
  };
  RunCases run;
  uint64_t failures = 0;
  for (const Cause* cause : causes) {
    add(cause->indices, run.failing);
    failures += cause->count;
  }
  const FunctionHistory& history = histories_[offering_->index_of(function.space)];
  add(history.passing_sample, run.passing);
  run.cases_per_failing = per_point(failures, run.failing);
  run.cases_per_passing = per_point(history.passed, run.passing);
  return run;
}

void Investigator::count_pass(const Dispatcher::Finished& finished, FunctionHistory& history) const {
  ++history.passed;
  // A uniform sample (Vitter's algorithm R).
  if (history.passed <= sample_size_) {
    history.passing_sample.push_back(finished.index);
  } else if (const uint64_t place = RandomStream{finished.index}.below(history.passed); place < sample_size_) {
    history.passing_sample[place] = finished.index;
  }
  for (auto& cause : history.causes) cause.passed += cause.known == nullptr ? 1 : 0;
  if (history.causes.empty() || history.causes[0].known == nullptr) return;  // the known ones come first
  const auto point = Point::of(history.causes[0].smallest.point.function(), finished.subject);
  for (auto& cause : history.causes) {
    if (cause.known == nullptr || !point || !holds(cause.rule, *point)) continue;
    ++cause.passed;
    cause.has_passed |= cause.has_rule() && cause.rule.size() == cause.known->when.size() && !point->is_trivial();
  }
}

bool Investigator::observe(const Dispatcher::Finished& finished) {
  const size_t function = offering_->index_of(*finished.subject.space);
  FunctionHistory& history = histories_[function];
  if (has_passed_checks(finished.outcome, *offering_->entries()[function].function)) count_pass(finished, history);
  if (!is_failure(finished.outcome.status)) return false;
  const auto point = Point::of(*offering_->entries()[function].function, finished.subject);
  if (!point) return true;  // an earlier call's damage brought the worker down

  const Failure failure{*point, finished.outcome};
  const double start = runner_->seconds();
  const size_t old_causes = history.causes.size();
  Cause& cause = finished.outcome.other_callers.empty() ? account_for(failure, finished.earlier, history)
                                                        : account_for_race(failure, history.causes);
  history.seconds += runner_->seconds() - start;
  const auto compare_with_entries = [&](Cause& unknown, const Failure& example) {
    unknown.resembles_entry = Concluder::registered().resembles_entry(unknown, example, *this);
    unknown.passed = history.passed;
  };
  // Shrinking may have come upon further causes.
  for (Cause& added : std::span(history.causes).subspan(old_causes)) compare_with_entries(added, added.smallest);
  if (cause.known == nullptr && (cause.count == 0 || cause.resembles_entry)) compare_with_entries(cause, failure);
  ++cause.count;
  if (auto instruction = instruction_of(failure.outcome);
      !instruction.empty() && !are_in_two_routines(failure.outcome, cause.smallest.outcome))
    instructions_.insert(*cause.instructions.insert(std::move(instruction)).first);
  if (cause.indices.size() < Finding::most_indices) cause.indices.push_back(finished.index);
  cause.severity = cause.is_confirmed ? std::min(cause.severity, failure.severity()) : failure.severity();
  const Magnitude magnitude = magnitude_of(failure);
  cause.magnitude.merge(magnitude);
  // The finding must show a case that is worse than its entry, if there is one.
  // What comes of an illegal argument that a routine goes on with is chance.
  const bool is_comparable = cause.known != nullptr && failure.severity() != Severity::illegal_argument;
  const auto worsening =
      is_comparable && cause.worsening.empty() ? worsening_of(cause.allowed_magnitude, magnitude) : "";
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

// Whether it is a stray access in another routine, whose fault has been seen before. Hundreds of functions may call
// that routine, so these get no diagnosis.
bool Investigator::is_inherited(const Failure& failure) const {
  const auto& routines = routines_in(failure.outcome);
  if (failure.outcome.operand.empty() || routines.empty() || routines[0] == failure.point.function().space.function)
    return false;
  const FunctionHistory* callee = history_of(routines[0]);
  if (callee == nullptr || !callee->has_begun) return instructions_.contains(instruction_of(failure.outcome));
  return std::ranges::any_of(callee->causes, [&](const Cause& cause) {
    return cause.is_confirmed && cause.symptom() == failure.outcome.symptom;
  });
}

// Stray accesses to one operand are most likely one fault, and so are errors that are only just too large. So those get
// fewer diagnoses than other failures, as do long shapes, whose probes are slow.
Cause* Investigator::only_count(const Failure& failure, FunctionHistory& history) const {
  auto& causes = history.causes;
  const bool is_slight = failure.is_slight();
  const auto& operand = failure.outcome.operand;
  const auto is_same_place = [&](const Cause& cause) {
    return are_at_one_place(cause.smallest.outcome, failure.outcome) && (cause.is_slight || !is_slight);
  };
  const auto untried = std::ranges::find_if(causes, [&](const Cause& cause) {
    return cause.repeats == Repeats::untried && cause.known == nullptr && is_same_place(cause) &&
           cause.is_slight == is_slight;
  });
  if (untried != causes.end()) {
    if (is_simpler(failure.point, untried->smallest.point)) untried->smallest = failure;
    return &*untried;
  }
  // Only some inputs of a kind fail, so such a fault would get one rule after another, each fitted to the inputs that
  // happened to fail.
  const auto lucky = std::ranges::find_if(causes, [&](const Cause& cause) {
    return cause.known == nullptr && is_same_place(cause) && needs_the_same_kind(cause, failure.point);
  });
  if (lucky != causes.end()) return &*lucky;
  const auto like_this =
      std::ranges::count_if(causes, [&](const Cause& cause) { return is_same_place(cause) && cause.known == nullptr; });
  int most = operand.empty() && !is_slight ? most_causes : most_causes_for_one_place;
  if (is_on_device_ && failure.outcome.symptom == Symptom::crash && !operand.empty()) most = 1;
  const auto has_same_reason = [&](const Cause& cause) {
    return cause.smallest.outcome.reason == failure.outcome.reason;
  };
  if (is_sanitized_ && failure.outcome.ends_worker() && std::ranges::any_of(causes, has_same_reason)) most = 1;
  const auto long_ones = std::ranges::count_if(
      causes, [&](const Cause& cause) { return is_same_place(cause) && is_long(cause.smallest.point); });
  const bool has_enough = static_cast<double>(like_this) >= most * failure.point.function().sweep.probing ||
                          (is_long(failure.point) && long_ones >= most_causes_for_one_place);
  const bool has_budget = history.cost <= most_diagnosis_cost && history.seconds <= diagnosis_backstop_seconds;
  if (options_.diagnoses && !has_enough && has_budget && !is_inherited(failure)) return nullptr;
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

// The precisions of a routine are next to each other, so the nearest is tried first.
size_t Investigator::diagnose(Diagnosis& diagnosis, const Failure& failure) const {
  for (size_t i = histories_.size(); i-- > 0 && !diagnosis.varies();) {
    for (const Cause& cause : histories_[i].causes) {
      if (!are_siblings(cause.smallest.point.function(), failure.point.function())) break;
      if (!cause.has_rule() || cause.known != nullptr || cause.is_first_use ||
          cause.symptom() != failure.outcome.symptom || cause.smallest.outcome.operand != failure.outcome.operand)
        continue;
      if (const auto place = diagnosis.adopt(cause)) return *place;
    }
  }
  return diagnosis.find_rule();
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
  if (const auto ruled = find([&](const Cause& cause) { return cause.explains(failure); }); ruled != causes.end()) {
    return *ruled;
  }
  const auto erratic = find([](const Cause& cause) {
    return cause.repeats == Repeats::varies || cause.repeats == Repeats::after_others ||
           cause.repeats == Repeats::sometimes;
  });
  if (erratic != causes.end() && called_once(failure.point) != failure.point) return *erratic;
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
  if (erratic != causes.end() && erratic->repeats == Repeats::varies && !diagnosis.is_steady()) return *erratic;
  if (const auto kind =
          symptom == Symptom::hang && failure.has_undefined_result() ? diagnosis.find_hanging_kinds() : std::nullopt) {
    place = *kind;
  } else if (const auto slow = diagnosis.find_slow_sizes()) {
    place = *slow;
  } else if (diagnosis.repeats_alone()) {
    if (erratic == causes.end() || !diagnosis.varies()) place = diagnose(diagnosis, failure);
  } else if (erratic == causes.end()) {
    std::vector<Case> cases(earlier.size());
    for (size_t i = 0; i < cases.size(); ++i) walk_->write_case(earlier[i], cases[i]);
    place = diagnosis.find_prelude(std::move(cases));
  }
  history.cost += diagnosis.cost();
  return causes[place];
}

}  // namespace ksweep

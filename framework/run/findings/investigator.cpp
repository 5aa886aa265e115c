#include "run/findings/investigator.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "run/findings/diagnosis.hpp"
#include "space/text.hpp"
#include "space/usage_error.hpp"

namespace ksweep {
namespace {

// Beyond these, a function's further failures are only counted.
constexpr int most_causes = 12;
constexpr int most_causes_for_one_place = 3;
constexpr int64_t most_nanoseconds = 60'000'000'000;

Case case_from(const Located& text, const FunctionNames& names) {
  const Suite line{parse_case_words(shell_words(text.text), text.place)};
  Case subject;
  product_of_each(std::move(bind_suite(line, {}, {&names})[0]))->write_case(0, subject);
  return subject;
}

Cause cause_from(const KnownFault& fault, const Function& function, const FunctionNames& names) {
  const Case subject = fault.smallest.text.empty() ? Case{&function.space} : case_from(fault.smallest, names);
  const auto point = subject.space == &function.space ? Point::of(function, subject) : std::nullopt;
  if (!point) throw UsageError(fault.smallest.place, fmt::format("the case is not a legal call of {}", fault.function));
  Cause cause{.smallest = {*point, Outcome::failure(fault.symptom, fault.note)},
              .repeats = !fault.repeats_alone    ? Repeats::sometimes
                         : fault.operand.empty() ? Repeats::alone
                                                 : Repeats::untried,
              .known = &fault,
              .is_confirmed = false};
  cause.smallest.outcome.operand = fault.operand;
  for (const auto& condition : fault.when) {
    try {
      cause.rule.push_back(Condition::parse(function.space, condition.text));
    } catch (const UsageError& error) {
      throw UsageError(condition.place, error.what());
    }
  }
  return cause;
}

bool is_costly(const Cause& cause) { return cause.symptom() == Symptom::crash || cause.symptom() == Symptom::hang; }

}  // namespace

Investigator::Investigator(Backend& backend, const Walk& walk, const CaseSettings& settings, const Baseline& baseline,
                           Options options)
    : backend_(&backend), walk_(&walk), settings_(settings), options_(std::move(options)), worker_(backend) {
  const Offering& offering = backend.offering();
  for (const auto& fault : baseline.faults) {
    if (!fault.scope.includes(backend.record())) continue;
    const auto spaces = offering.names().find(fault.function);
    if (spaces.empty())
      throw UsageError(fault.place, unknown_name("function", fault.function, offering.names().all_names()));
    for (const auto* space : spaces) {
      add_cause(cause_from(fault, *offering.entry_of(*space).function, offering.names()),
                dossiers_[offering.index_of(*space)].causes);
    }
  }
}

Investigator::Dossier* Investigator::dossier_of(const OptionSpace& space) {
  if (dossiers_.empty()) return nullptr;
  const auto found = dossiers_.find(backend_->offering().index_of(space));
  return found == dossiers_.end() ? nullptr : &found->second;
}

// Each entry's own case is run, because the walk may not reach it, and will skip it if it is a crash.
void Investigator::confirm_known(Dossier& dossier) {
  dossier.has_begun = true;
  for (auto& cause : dossier.causes) {
    if (cause.known == nullptr || cause.repeats == Repeats::sometimes || cause.known->smallest.text.empty()) continue;
    CaseSettings settings = settings_;
    settings.seed = cause.known->seed.value_or(settings.seed);
    Prober prober(worker_, settings, cause.smallest.outcome, {});
    prober.start_stage();
    // An entry that was written by hand may have no seed, and a rare fault.
    const auto result = prober.test(cause.smallest.point, Prober::most_draws);
    if (result == Prober::Result::fails) cause.smallest = prober.failure();
    cause.seed = settings.seed;
    cause.is_confirmed = result == Prober::Result::fails;
    cause.passed += result == Prober::Result::passes ? 1 : 0;
  }
}

std::optional<Outcome> Investigator::decide(const Case& subject) {
  Dossier* dossier = dossier_of(*subject.space);
  if (dossier == nullptr) return std::nullopt;
  if (!dossier->has_begun) confirm_known(*dossier);
  if (!options_.skips || std::ranges::none_of(dossier->causes, is_costly)) return std::nullopt;
  const auto point = Point::of(*backend_->offering().entry_of(*subject.space).function, subject);
  for (auto& cause : dossier->causes) {
    if (!point || !is_costly(cause) || !cause.is_confirmed || !cause.explains(*point, cause.symptom())) continue;
    ++cause.skipped;
    return Outcome::of(Status::skipped,
                       fmt::format("it matches a known {} of {}", name_of(cause.symptom()), subject.space->function));
  }
  return std::nullopt;
}

bool Investigator::taints(const OptionSpace& space) const {
  if (dossiers_.empty()) return false;
  const auto found = dossiers_.find(backend_->offering().index_of(space));
  return found != dossiers_.end() && std::ranges::any_of(found->second.causes, [](const Cause& cause) {
           return cause.smallest.outcome.ends_worker();
         });
}

void Investigator::observe(const Dispatcher::Finished& finished) {
  const OptionSpace& space = *finished.subject.space;
  const bool has_failed = is_failure(finished.outcome.status);
  Dossier* dossier = has_failed ? &dossiers_[backend_->offering().index_of(space)] : dossier_of(space);
  if (dossier == nullptr || (!has_failed && finished.outcome.status != Status::pass)) return;
  dossier->has_begun = true;
  const auto point = Point::of(*backend_->offering().entry_of(space).function, finished.subject);
  was_expected_ = false;
  if (!point) return;  // an earlier call's damage brought the worker down

  if (!has_failed) {
    for (auto& cause : dossier->causes)
      cause.passed += !point->is_trivial() && cause.explains(*point, cause.symptom()) ? 1 : 0;
    return;
  }
  const int64_t start = steady_nanoseconds();
  Cause& cause = finished.outcome.company.empty() ? account_for({*point, finished.outcome}, finished.earlier, *dossier)
                                                  : account_for_race({*point, finished.outcome}, dossier->causes);
  dossier->nanoseconds_spent += steady_nanoseconds() - start;
  ++cause.count;
  if (cause.is_only_counted()) cause.hull.add(*point);
  if (!cause.is_confirmed) {
    cause.smallest = {*point, finished.outcome};
    cause.seed.reset();
  }
  cause.is_confirmed = true;
  was_expected_ = cause.known != nullptr;
  // Later merging must keep these inside the rule.
  constexpr uint64_t most_remembered = 300;
  if (cause.count <= most_remembered && cause.has_rule() && holds(cause.rule, *point))
    cause.evidence.push_back({*point, true});
}

// Where an access goes astray is a better mark of a fault than any rule, and so is an error that is only just too
// large. A few rules for each of those are enough.
Cause* Investigator::only_count(const Failure& failure, Dossier& dossier) const {
  auto& causes = dossier.causes;
  const bool is_slight = failure.is_slight();
  const auto& operand = failure.outcome.operand;
  const auto is_same_place = [&](const Cause& cause) {
    return cause.symptom() == failure.outcome.symptom && cause.smallest.outcome.operand == operand &&
           (cause.is_slight || !is_slight);
  };
  const auto untried = std::ranges::find_if(causes, [&](const Cause& cause) {
    return cause.repeats == Repeats::untried && is_same_place(cause) && cause.is_slight == is_slight;
  });
  if (untried != causes.end()) {
    if (untried->known == nullptr && is_smaller(failure.point, untried->smallest.point)) untried->smallest = failure;
    return &*untried;
  }
  const auto like_this =
      std::ranges::count_if(causes, [&](const Cause& cause) { return is_same_place(cause) && cause.known == nullptr; });
  const int most = operand.empty() && !is_slight ? most_causes : most_causes_for_one_place;
  const bool has_enough = static_cast<double>(like_this) >= most * failure.point.function().sweep.probing;
  if (options_.diagnoses && !has_enough && dossier.nanoseconds_spent <= most_nanoseconds) return nullptr;
  const size_t added = add_cause({.smallest = failure, .repeats = Repeats::untried, .is_slight = is_slight}, causes);
  return &causes[added];
}

Cause& Investigator::account_for_race(const Failure& failure, std::vector<Cause>& causes) {
  // A baseline knows a race only as a fault that does not repeat alone.
  const auto same = std::ranges::find_if(causes, [&](const Cause& cause) {
    return cause.symptom() == failure.outcome.symptom &&
           (cause.repeats == Repeats::in_company || (cause.known != nullptr && cause.repeats == Repeats::sometimes));
  });
  // The first case to lose a race may do so only rarely, so a few later ones get the chance to be a simpler replay.
  constexpr uint64_t most_tries = 8;
  const bool is_new = same == causes.end();
  if (!is_new && (same->prelude.empty() || same->count >= most_tries || !options_.diagnoses)) return *same;
  std::vector<Case> company;
  for (const auto& text : failure.outcome.company) company.push_back(case_from({text}, backend_->offering().names()));
  if (!is_new) {
    std::vector<Cause> tried;
    Diagnosis(worker_, settings_, failure, tried).find_company(company);
    if (tried[0].prelude.empty()) {
      same->smallest = tried[0].smallest;
      same->prelude.clear();
    }
    return *same;
  }
  if (options_.diagnoses) return causes[Diagnosis(worker_, settings_, failure, causes).find_company(company)];
  return causes[add_cause({.smallest = failure, .repeats = Repeats::in_company, .prelude = company}, causes)];
}

Cause& Investigator::account_for(const Failure& failure, const std::deque<uint64_t>& earlier, Dossier& dossier) {
  auto& causes = dossier.causes;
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
  if (erratic != causes.end() && ++dossier.retests > always_retested && dossier.retests % always_retested != 0)
    return *erratic;

  if (Cause* counted = only_count(failure, dossier)) return *counted;

  if (options_.announce)
    options_.announce(
        fmt::format("finding the cause of a {} in {}", name_of(symptom), failure.point.function().space.function));
  Diagnosis diagnosis(worker_, settings_, failure, causes);
  if (diagnosis.repeats_alone()) return causes[diagnosis.find_rule()];
  if (erratic != causes.end()) return *erratic;
  std::vector<Case> cases(earlier.size());
  for (size_t i = 0; i < cases.size(); ++i) walk_->write_case(earlier[i], cases[i]);
  return causes[diagnosis.find_prelude(std::move(cases))];
}

}  // namespace ksweep

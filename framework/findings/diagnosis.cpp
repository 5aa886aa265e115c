#include "findings/diagnosis.hpp"

#include <algorithm>

#include "findings/experiment.hpp"
#include "findings/shrinker.hpp"

namespace ksweep {

size_t add_cause(Cause cause, std::vector<Cause>& causes) {
  cause.group = causes.size();
  for (const auto& other : causes) {
    if (!are_one_fault(cause, other)) continue;
    const auto [kept, dropped] = std::pair<size_t, size_t>(std::minmax(cause.group, other.group));
    cause.group = kept;
    for (auto& member : causes) member.group = member.group == dropped ? kept : member.group;
  }
  // Failures that were only counted go with the largest finding that they could belong to.
  uint64_t largest = 0;
  for (const auto& other : causes) {
    const bool is_alike = other.symptom() == cause.symptom() &&
                          other.smallest.outcome.operand == cause.smallest.outcome.operand && other.known == nullptr &&
                          (other.is_slight || !cause.is_slight);
    if (cause.repeats != Repeats::untried || cause.known != nullptr || !is_alike || other.count <= largest) continue;
    largest = other.count;
    cause.group = other.group;
  }
  causes.push_back(std::move(cause));
  return causes.size() - 1;
}

Diagnosis::Diagnosis(CaseRunner& runner, const CaseSettings& settings, Failure failure, std::vector<Cause>& causes)
    : runner_(&runner),
      failure_(std::move(failure)),
      causes_(&causes),
      prober_(runner, settings, failure_.outcome, causes) {}

bool Diagnosis::repeats_alone() {
  if (failure_.outcome.symptom != Symptom::hang) return prober_.confirm(failure_.point).has_value();
  runner_->restart();
  prober_.start_stage();
  return prober_.test(failure_.point) == Prober::Result::fails;
}

// A worker that has run many probes may fail where a new one does not, so the result is checked in a new one.
// Nothing, if the failure was a hang and a slow call may have been taken for one.
std::optional<Failure> Diagnosis::shrink_and_confirm() {
  const bool is_hang = failure_.outcome.symptom == Symptom::hang;
  for (const bool isolates : {false, true}) {
    if (isolates) prober_.isolate({});
    prober_.start_stage();
    prober_.calibrate(failure_.point);
    Failure smallest = shrink(prober_, failure_);
    // At small sizes a fault may need luckier values than it did at first.
    if (prober_.calibrate(smallest.point)) smallest = shrink(prober_, smallest);
    if (smallest.point == failure_.point && !is_hang) break;
    // A race among the library's own threads is not lost every time, even with the same inputs.
    constexpr int most_tries = 16;
    for (int i = 0; i < std::min(prober_.draws(), most_tries); ++i) {
      if (auto confirmed = prober_.confirm(smallest.point); confirmed || is_hang) return confirmed;
    }
  }
  return failure_;
}

size_t Diagnosis::find_rule() {
  const bool is_first_use = prober_.fails_only_at_first(failure_.point);
  // A leak may stop once it has used up what there is, so it too is probed in new processes.
  if (is_first_use || failure_.outcome.symptom == Symptom::leak) prober_.isolate({});
  const auto rare = std::ranges::find_if(*causes_, [&](const Cause& other) {
    return other.repeats == Repeats::rarely && other.symptom() == failure_.outcome.symptom &&
           other.smallest.outcome.operand == failure_.outcome.operand;
  });
  if (rare != causes_->end()) {
    prober_.start_stage();
    prober_.calibrate(failure_.point);
    if (prober_.is_too_rare_for(rare->smallest.point)) return rare - causes_->begin();
  }
  // Shrinking may end at a case of another fault. That one then has a rule, and the next try avoids its cases.
  constexpr int most_tries = 3;
  size_t place = 0;
  for (int tries = 1; tries <= most_tries; ++tries) {
    const auto smallest = tries < most_tries ? shrink_and_confirm() : failure_;
    if (!smallest)
      return add(
          {.smallest = failure_, .repeats = prober_.confirm(failure_.point) ? Repeats::untried : Repeats::sometimes});
    if (prober_.is_too_rare_for(smallest->point)) {
      return add({.smallest = *smallest, .repeats = Repeats::rarely, .is_slight = smallest->is_slight()});
    }
    Cause cause{.smallest = *smallest, .is_first_use = is_first_use};
    Experiment experiment(prober_, cause, failure_.point);
    experiment.run();
    const auto merged = std::ranges::find_if(*causes_, [&](Cause& other) {
      return other.has_rule() && other.known == nullptr && other.symptom() == cause.symptom() &&
             other.is_first_use == is_first_use && experiment.merge_into(other);
    });
    place = merged != causes_->end() ? merged - causes_->begin() : add(std::move(cause));
    if (holds((*causes_)[place].rule, failure_.point)) break;
  }
  return place;
}

size_t Diagnosis::add(Cause cause) {
  const size_t place = add_cause(std::move(cause), *causes_);
  prober_.set_others(*causes_);
  return place;
}

bool Diagnosis::fails_after(std::vector<Case> prelude) {
  if (!prober_.has_budget()) return false;
  prober_.isolate(std::move(prelude));
  return prober_.confirm(failure_.point).has_value();
}

// Zeller's delta debugging, after trying the latest calls alone.
std::vector<Case> Diagnosis::shorten(std::vector<Case> prelude) {
  for (size_t length = 1; length < prelude.size(); length *= 2) {
    std::vector<Case> latest(prelude.end() - static_cast<ptrdiff_t>(length), prelude.end());
    if (fails_after(latest)) prelude = std::move(latest);
  }
  // If it is the number of calls that matters, little can be removed; a few misses in a row show that.
  constexpr int most_misses = 24;
  int misses = 0;
  for (size_t piece = prelude.size() / 2; piece > 0 && misses < most_misses; piece /= 2) {
    for (size_t start = 0; start + piece <= prelude.size() && piece < prelude.size() && misses < most_misses;) {
      auto shorter = prelude;
      shorter.erase(shorter.begin() + static_cast<ptrdiff_t>(start),
                    shorter.begin() + static_cast<ptrdiff_t>(start + piece));
      if (fails_after(shorter)) {
        prelude = std::move(shorter);
        misses = 0;
      } else {
        start += piece;
        ++misses;
      }
    }
  }
  return prelude;
}

// A worker's other threads repeat the cases that it has run before, so the concurrent cases become the prelude. Whether
// a call loses a race is chance, so no rule is fitted.
size_t Diagnosis::find_race(std::vector<Case> concurrent) {
  Cause cause{.smallest = failure_, .repeats = Repeats::in_a_race};
  prober_.start_stage();
  if (!prober_.confirm(failure_.point)) {
    cause.prelude = std::move(concurrent);
    return add(std::move(cause));
  }
  const Failure smallest = shrink(prober_, failure_);
  if (auto confirmed = prober_.confirm(smallest.point)) cause.smallest = *confirmed;
  return add(std::move(cause));
}

size_t Diagnosis::find_prelude(std::vector<Case> earlier) {
  Cause cause{.smallest = failure_, .repeats = Repeats::sometimes};
  prober_.start_stage();
  if (earlier.empty() || !fails_after(earlier)) return add(std::move(cause));
  auto prelude = shorten(std::move(earlier));
  prober_.start_stage();
  // A failure that strikes at random would seem to need whichever calls happened to come before it.
  constexpr int confirmations = 3;
  for (int i = 0; i < confirmations; ++i) {
    if (!fails_after(prelude)) return add(std::move(cause));
  }
  constexpr size_t short_prelude = 16;
  if (prelude.size() <= short_prelude) {
    const Failure smallest = shrink(prober_, failure_);
    if (auto confirmed = prober_.confirm(smallest.point)) cause.smallest = *confirmed;
  }
  cause.repeats = Repeats::after_others;
  cause.prelude = std::move(prelude);
  return add(std::move(cause));
}

}  // namespace ksweep

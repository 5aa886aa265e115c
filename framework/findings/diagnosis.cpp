#include "findings/diagnosis.hpp"

#include <algorithm>
#include <numeric>

#include "findings/call_stack.hpp"
#include "findings/experiment.hpp"
#include "findings/rule_fitting.hpp"
#include "findings/shrinker.hpp"
#include "findings/siblings.hpp"

namespace ksweep {

size_t add_cause(Cause cause, std::vector<Cause>& causes) {
  cause.group = causes.size();
  for (const auto& other : causes) {
    if ((cause.known == nullptr) != (other.known == nullptr) || !are_one_fault(cause, other)) continue;
    const auto [kept, dropped] = std::pair<size_t, size_t>(std::minmax(cause.group, other.group));
    cause.group = kept;
    for (auto& member : causes) member.group = member.group == dropped ? kept : member.group;
  }
  // Failures that were only counted go with the largest finding that they could belong to.
  uint64_t largest = 0;
  for (const auto& other : causes) {
    const bool is_alike = are_at_one_place(other.smallest.outcome, cause.smallest.outcome) && other.known == nullptr &&
                          (other.is_slight || !cause.is_slight);
    if (cause.repeats != Repeats::untried || cause.known != nullptr || !is_alike || other.count <= largest) continue;
    largest = other.count;
    cause.group = other.group;
  }
  causes.push_back(std::move(cause));
  return causes.size() - 1;
}

Diagnosis::Diagnosis(CaseRunner& runner, const CaseSettings& settings, Failure failure, std::vector<Cause>& causes)
    : runner_(&runner), failure_(std::move(failure)), causes_(&causes), prober_(runner, settings, failure_, causes) {}

bool Diagnosis::repeats_alone() {
  if (failure_.outcome.symptom == Symptom::hang) {
    runner_->restart();
    prober_.start_stage();
    return prober_.test(failure_.point) == Prober::Result::fails;
  }
  const bool fails = prober_.confirm(failure_.point).has_value();
  if (failure_.outcome.symptom != Symptom::wrong_value) return fails;
  constexpr double budget_for_rare_race = 0.2;
  const Point point = called_once(failure_.point);
  const auto again = fails ? prober_.repeat(point) : prober_.repeat(point, budget_for_rare_race);
  varies_ = again.varies;
  if (varies_) failure_ = prober_.failure();
  return fails || varies_;
}

bool Diagnosis::is_steady() {
  const auto again = prober_.repeat(failure_.point);
  return again.failures > 0 && !again.varies;
}

// Chance decides which cases fail, so no rule is fitted to their options. Only the conditions of the call are tried.
size_t Diagnosis::add_varying(const Failure& start) {
  constexpr double budget = 0.2;
  prober_.hurry();
  Cause cause{.smallest = shrink(prober_, lighten(prober_, start)), .repeats = Repeats::varies};
  auto usual = prober_.repeat(cause.smallest.point, budget);
  if (usual.failures == 0) {
    cause.smallest = start;
    usual = prober_.repeat(start.point, budget);
  }
  const Point& point = cause.smallest.point;
  std::vector<Sample> samples{{point, true}};
  constexpr int enough_to_miss = 6;  // so that a condition under which none fail is no chance
  for (const size_t option :
       usual.failures >= enough_to_miss ? options_in(cause.space(), {Role::condition}) : std::vector<size_t>{}) {
    const Option& described = cause.space().options[option];
    for (const Value& value : described.walk) {
      const auto other = point.with(option, value);
      const bool is_worth_trying =
          described.kind == Kind::integer || !is_costly(described, value) || is_costly(described, point[option]);
      if (other && value != point[option] && is_worth_trying)
        samples.push_back({*other, prober_.repeat(*other, budget).failures > 0});
    }
  }
  cause.rule = fit_rule({&point, 1}, samples);
  return add(std::move(cause));
}

std::optional<size_t> Diagnosis::adopt(const Cause& sibling) {
  const Function& function = failure_.point.function();
  const auto rule = translate(sibling.rule, sibling.space(), function.space);
  const auto point = translate(sibling.smallest.point, function);
  if (!rule || !point || !holds(*rule, failure_.point)) return std::nullopt;
  prober_.start_stage();
  const int draws = sibling.depends_on_values ? 40 : 3;
  if (prober_.test(*point, draws) != Prober::Result::fails) return std::nullopt;
  Cause cause{.smallest = prober_.failure(),
              .rule = *rule,
              .depends_on_values = sibling.depends_on_values,
              .is_slight = sibling.is_slight};
  if (failure_.outcome.symptom == Symptom::wrong_value && !prober_.confirm(cause.smallest.point)) return std::nullopt;
  cause.evidence = {{cause.smallest.point, true}, {failure_.point, true}};
  // A few of the sibling's probes inside the rule, and a few that break each condition alone.
  constexpr int probes_of_each = 4;
  std::vector<int> tried(rule->size() + 1);
  for (const Sample& sample : sibling.evidence) {
    const auto is_broken = [&](const Condition& condition) { return !condition.holds(sample.point); };
    const auto broken = std::ranges::count_if(sibling.rule, is_broken);
    int& count = tried[std::ranges::find_if(sibling.rule, is_broken) - sibling.rule.begin()];
    if (broken > 1 || sample.fails != (broken == 0) || count >= probes_of_each) continue;
    const auto probe = translate(sample.point, function);
    const auto result = probe ? prober_.test(*probe, draws) : Prober::Result::unknown;
    if (result == Prober::Result::unknown) continue;
    if ((result == Prober::Result::fails) != sample.fails) return std::nullopt;
    cause.evidence.push_back({*probe, sample.fails, draws});
    ++count;
  }
  return add(std::move(cause));
}

std::optional<size_t> Diagnosis::find_hanging_kinds() {
  const auto& options = failure_.point.options();
  const auto kind = static_cast<size_t>(std::ranges::find(options, true, &Option::picks_values) - options.begin());
  const auto hangs = [&](const std::optional<Point>& point) {
    // Each draw puts the Inf or NaN elsewhere, and some may show another fault.
    constexpr int64_t draws = 16;
    const auto draw = options_in(failure_.point.function().space, {Role::draw});
    for (int64_t i = 0; point && i < (draw.empty() ? 1 : draws); ++i) {
      if (prober_.test(i == 0 ? *point : *point->with(draw[0], i), 0) == Prober::Result::fails) return true;
    }
    return false;
  };
  prober_.hurry();
  prober_.start_stage();
  const auto plain = kind < options.size() ? failure_.point.with(kind, plain_value(options[kind])) : std::nullopt;
  if (!plain || prober_.test(*plain, 0) == Prober::Result::fails) return std::nullopt;
  const auto candidates = plainer_cases(failure_.point);
  if (std::ranges::none_of(candidates, hangs)) return std::nullopt;
  const auto smallest = prober_.confirm(prober_.failure().point);
  if (!smallest) return std::nullopt;
  Condition kinds{{kind}};
  for (const Value& value : options[kind].choices) {
    const auto other = smallest->point.with(kind, value);
    if (other && Failure{*other, {}}.has_undefined_result()) kinds.values.push_back(value);
  }
  return add({.smallest = *smallest, .rule = {kinds}, .depends_on_values = true});
}

std::optional<size_t> Diagnosis::find_slow_sizes() {
  constexpr double fewest_operations = 1e6;  // below which even an iteration that runs to its limit is quick
  if (failure_.point.operations() < fewest_operations) return std::nullopt;
  Point point = failure_.point;
  const auto is_slow_without = [&](std::initializer_list<Role> roles) {
    Point plainer = point;
    for (const size_t option : options_in(point.function().space, roles))
      plainer = plainer.with(option, plain_value(point.options()[option])).value_or(plainer);
    if (prober_.test_pace(plainer) != Prober::Pace::slow) return false;
    point = plainer;
    return true;
  };
  if (!is_slow_without({Role::condition})) return std::nullopt;
  is_slow_without({Role::leading_dimension, Role::offset, Role::guard, Role::extra});

  const auto sizes = options_in(point.function().space, {Role::size});
  int64_t low = 0;
  int64_t high = 0;
  for (const size_t size : sizes) high = std::max(high, std::get<int64_t>(point[size]));
  bool is_slow = true;
  while (high - low > 1) {
    const int64_t side = std::midpoint(low, high);
    auto values = point.values();
    for (const size_t size : sizes) values[size] = std::min(side, std::get<int64_t>(values[size]));
    const auto smaller = Point::from_values(point.function(), std::move(values));
    const auto pace = smaller ? prober_.test_pace(*smaller) : Prober::Pace::passes;
    (pace == Prober::Pace::passes ? low : high) = side;
    if (pace == Prober::Pace::passes) continue;
    point = *smaller;
    is_slow = pace == Prober::Pace::slow;
  }
  const auto smallest = prober_.confirm(point);
  if (smallest && !is_slow) failure_ = *smallest;
  if (!smallest || !is_slow) return std::nullopt;
  Rule rule;
  for (const size_t size : sizes) {
    if (point[size] == Value(high)) rule.push_back({{size}, Condition::Relation::at_least, {high}});
  }
  return add({.smallest = *smallest, .rule = rule, .depends_on_values = true, .is_slow = true});
}

// A worker that has run many probes may fail where a new one does not, so the result is checked in a new one.
// Nothing, if the failure was a hang and a slow call may have been taken for one.
std::optional<Failure> Diagnosis::shrink_and_confirm() {
  const bool is_hang = failure_.outcome.symptom == Symptom::hang;
  for (const bool isolates : {false, true}) {
    if (isolates) prober_.isolate({});
    Failure smallest = lighten(prober_, failure_);
    prober_.calibrate(smallest.point);
    smallest = shrink(prober_, smallest);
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

// A stray read that has given wrong values most likely has the same rule when it meets a guard. Testing that takes far
// fewer crashes than fitting a rule.
std::optional<size_t> Diagnosis::adopt_from_wrong_value() {
  const auto found = std::ranges::find_if(*causes_, [](const Cause& other) {
    return other.symptom() == Symptom::wrong_value && other.has_rule() && other.known == nullptr;
  });
  if (found == causes_->end()) return std::nullopt;
  Cause read{.smallest = found->smallest, .rule = found->rule};
  auto placing = options_in(read.space(), {Role::guard});
  if (const auto align = read.space().find("align")) placing.push_back(*align);
  const auto at_guard = [&](Point point) {
    for (const size_t option : placing) point = point.with(option, failure_.point[option]).value_or(point);
    return point;
  };
  // The values decide only whether the read shows in the result.
  std::erase_if(read.rule, [&](const Condition& condition) {
    return read.option_of(condition).picks_values || std::ranges::count(placing, condition.options[0]) > 0;
  });
  read.smallest.point = at_guard(read.smallest.point);
  for (const Sample& sample : found->evidence) read.evidence.push_back({at_guard(sample.point), sample.fails});
  return read.rule.empty() ? std::nullopt : adopt(read);
}

size_t Diagnosis::find_rule() {
  if (varies_) return add_varying(failure_);
  const bool is_access = failure_.outcome.symptom == Symptom::crash && !failure_.outcome.operand.empty();
  if (const auto place = is_access && prober_.restarts_slowly() ? adopt_from_wrong_value() : std::nullopt)
    return *place;
  const bool is_first_use = prober_.fails_only_at_first(failure_.point);
  // A leak may stop once it has used up what there is, so it too is probed in new processes.
  if (is_first_use || failure_.outcome.symptom == Symptom::leak) prober_.isolate({});
  const auto rare = std::ranges::find_if(*causes_, [&](const Cause& other) {
    return other.repeats == Repeats::rarely && are_at_one_place(other.smallest.outcome, failure_.outcome);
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
    // A race that is lost every time in a large case may show itself in a small one.
    if (smallest->outcome.symptom == Symptom::wrong_value && !is_first_use &&
        prober_.repeat(called_once(smallest->point)).varies)
      return add_varying(failure_);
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
    // Accesses to one operand are one finding, whatever their rules.
    if (holds((*causes_)[place].rule, failure_.point) || !failure_.outcome.operand.empty()) break;
    // A hang without a rule cannot be skipped, which costs far more than another try.
    const double most_cost = failure_.outcome.symptom == Symptom::hang ? 15 : 3;
    if (prober_.cost() > most_cost) return add({.smallest = failure_, .repeats = Repeats::untried});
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
  prober_.hurry();
  prober_.start_stage();
  if (!prober_.confirm(failure_.point)) {
    cause.prelude = std::move(concurrent);
    return add(std::move(cause));
  }
  const Failure smallest = shrink(prober_, lighten(prober_, failure_));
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
    const Failure smallest = shrink(prober_, lighten(prober_, failure_));
    if (auto confirmed = prober_.confirm(smallest.point)) cause.smallest = *confirmed;
  }
  cause.repeats = Repeats::after_others;
  cause.prelude = std::move(prelude);
  return add(std::move(cause));
}

}  // namespace ksweep

#include "findings/prober.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "findings/call_stack.hpp"
#include "sweep/large_cases.hpp"

namespace ksweep {
namespace {

// What things cost, in seconds on an idle machine. They are rounded from sweeps of cpu_blas, and only their order of
// magnitude matters.
constexpr double case_cost = 2e-5;
constexpr double element_cost = 1e-8;  // to fill, guard and check it
constexpr double operation_cost = 5e-10;
// Beyond this many, an operation costs a tenth as much, since a library then runs at its full speed.
constexpr double many_operations = 2e7;
constexpr double costly_condition_cost = 0.02;  // further calls, and threads or a process for them
constexpr double restart_cost = 0.015;
constexpr double slow_restart_cost = 0.5;
constexpr double hang_cost = 0.08;  // the limit below, and the time to notice

// A probe that hangs must not cost the run's whole limit. What is reported is confirmed with that limit.
constexpr double hang_probe_seconds = 0.05;
constexpr double small_hang_seconds = 1;
constexpr double nonfinite_hang_seconds = 0.1;
constexpr double other_probe_seconds = 0.5;
// A solver that converges needs about a tenth of this. Waiting for a core does not count.
constexpr TimeLimit slow_call_limit{.seconds = 0.1, .slowest_operations_per_second = 1.5e9, .allows_compiling = false};

// The budget of a stage. Most stages end long before it: it binds for hangs, large cases and rare failures.
constexpr double stage_budget = 4;
constexpr double short_stage_budget = 1.2;  // where probes need new processes, or fail by chance
constexpr int slow_restarts_in_a_stage = 12;
// The clock only stops a library that is many times slower than the costs above, as when a solver does not
// converge. A function that gets fewer probes gets less time.
constexpr double stage_backstop_seconds = 60;
constexpr double slow_restart_seconds = 1.5;

// Enough draws to show a fault that one input in 30 has, but for once in a thousand times.
constexpr int usual_draws = 200;
constexpr int draws_of_long_case = 8;
// What the draws of one probe may hold in all, which is a few hundredths of a second.
constexpr double elements_for_draws = 1e6;

bool has_costly_condition(const Point& point) {
  for (size_t i = 0; i < point.values().size(); ++i) {
    if (is_costly(point.options()[i], point[i])) return true;
  }
  return false;
}

// Rounding in another order changes an error a little, and does not make a fault a race.
bool fail_alike(const Outcome& one, const Outcome& other) {
  if (one.status != other.status || !is_failure(one.status)) return one.status == other.status;
  constexpr double rounding = 0.01;
  return one.reason == other.reason ||
         (one.error && other.error && std::abs(*one.error - *other.error) <= std::max(2.0, rounding * *one.error));
}

double work_of(const Point& point) {
  const double operations = std::min(point.operations(), many_operations) + point.operations() / 10;
  const double work =
      (padded_elements(point) * element_cost + operations * operation_cost) / point.function().sweep.probing;
  return has_costly_condition(point) ? 4 * work + costly_condition_cost : work;
}

// Such a case takes about as long as sending it to a worker and waiting for the answer.
bool is_cheap(const Point& point) { return point.elements() < 2e4 && !has_costly_condition(point); }

std::optional<size_t> draw_option(const Point& point) {
  const auto options = options_in(point.function().space, {Role::draw});
  return options.empty() ? std::nullopt : std::optional(options[0]);
}

Value guard_of(const Point& point) {
  const auto option = std::ranges::find(point.options(), Role::guard, &Option::role);
  return option != point.options().end() ? point[option - point.options().begin()] : Value();
}

}  // namespace

Prober::Prober(CaseRunner& runner, const CaseSettings& settings, const Failure& original, std::span<const Cause> others)
    : runner_(&runner),
      full_limit_(settings),
      short_limit_(settings),
      symptom_(original.outcome.symptom),
      original_(original.outcome),
      original_guard_(guard_of(original.point)),
      is_race_(!original_.other_callers.empty()),
      may_hang_(symptom_ == Symptom::hang || original.has_undefined_result()),
      others_(others),
      most_effort_(original.point.function().sweep.probing) {
  const double quick_seconds = may_hang_ ? hang_probe_seconds : other_probe_seconds;
  if (settings.limit.seconds > quick_seconds)
    short_limit_.limit = {.seconds = quick_seconds, .allows_compiling = settings.limit.allows_compiling};
  // Repeating a call can be what makes it fail.
  short_limit_.timing_seconds = full_limit_.timing_seconds = 0;
  short_limit_.cold_caches = full_limit_.cold_caches = false;
  if (!is_race_) short_limit_.callers = full_limit_.callers = 1;
  // Far less than a replay has, so that what is reported shows there for certain.
  short_limit_.concurrent_seconds = 0.003;
  full_limit_.concurrent_seconds = 0.2;
}

bool Prober::is_same_failure(const Outcome& outcome) const {
  return outcome.symptom == symptom_ && outcome.other_callers.empty() != is_race_ &&
         (original_.operand.empty() || are_at_one_place(outcome, original_));
}

std::vector<Outcome> Prober::run_and_charge(std::span<const Case> cases, const Point& point,
                                            const CaseSettings& settings) {
  if (runner_->is_fresh()) cost_ += restarts_slowly() ? slow_restart_cost : restart_cost;
  auto outcomes = runner_->run_each(cases, settings);
  const auto count = static_cast<double>(outcomes.size());
  cost_ += count * case_cost + (prelude_ ? 1 : count) * work_of(point);
  if (is_race_) cost_ += count * settings.concurrent_seconds;
  if (outcomes.empty() || outcomes.back().status != Status::timeout) return outcomes;
  cost_ += may_hang_ ? hang_cost : other_probe_seconds;
  // The probes have come upon a hang, and more of them will.
  if (is_cheap(point) && !prelude_ && !restarts_slowly()) {
    may_hang_ = true;
    short_limit_.limit.seconds = std::min(short_limit_.limit.seconds, hang_probe_seconds);
  }
  return outcomes;
}

std::optional<Outcome> Prober::run(const Point& point, const CaseSettings& settings) {
  if (prelude_) runner_->restart();
  auto cases = prelude_.value_or(std::vector<Case>{});
  cases.push_back(point.to_case());
  CaseSettings used = settings;
  // A prelude may hold hundreds of cases with concurrent callers, which its run gave next to no time.
  if (cases.size() > 1 && !is_race_ && !has_costly_condition(point)) used.concurrent_seconds = 0;
  auto outcomes = run_and_charge(cases, point, used);
  if (outcomes.size() < cases.size()) return std::nullopt;
  return std::move(outcomes.back());
}

std::vector<Outcome> Prober::run_draws(const Point& point, size_t option, std::span<const int64_t> draws) {
  Case undrawn = point.to_case();
  std::erase_if(undrawn.settings, [&](const auto& setting) { return setting.option == option; });
  std::vector cases(draws.size(), undrawn);
  for (size_t i = 0; i < draws.size(); ++i) cases[i].settings.push_back({option, draws[i]});
  if (!prelude_) return run_and_charge(cases, point, short_limit_);
  auto outcome = run(*point.with(option, draws[0]), short_limit_);
  return outcome ? std::vector{std::move(*outcome)} : std::vector<Outcome>{};
}

std::optional<Prober::Result> Prober::judge(std::optional<Outcome> outcome, const std::function<Point()>& point) {
  if (outcome && is_same_failure(*outcome)) {
    failure_ = Failure{point(), std::move(*outcome)};
    return Result::fails;
  }
  if (!outcome || !is_executed(outcome->status) || is_failure(outcome->status)) return Result::unknown;
  return std::nullopt;
}

std::optional<Failure> Prober::confirm(const Point& point) {
  runner_->restart();
  const double start = runner_->seconds();
  CaseSettings settings = full_limit_;
  // A larger case has already hung for the whole limit.
  if (symptom_ == Symptom::hang && is_cheap(point) && !settings.limit.is_fixed()) {
    const bool is_tiny_nonfinite = point.elements() < 100 && Failure{point, {}}.has_undefined_result();
    settings.limit.seconds =
        std::min(settings.limit.seconds, is_tiny_nonfinite ? nonfinite_hang_seconds : small_hang_seconds);
  }
  auto outcome = run(point, settings);
  if (!restart_seconds_ && symptom_ != Symptom::hang) {
    restart_seconds_ = runner_->seconds() - start;
    // A probe must not be taken for a hang because the library is slow.
    if (!may_hang_)
      short_limit_.limit.seconds = std::min(full_limit_.limit.seconds, other_probe_seconds + 10 * *restart_seconds_);
  }
  if (!outcome || !is_same_failure(*outcome)) return std::nullopt;
  ends_worker_ = runner_->is_fresh();
  return Failure{point, std::move(*outcome)};
}

Prober::Repetition Prober::repeat(const Point& point, double budget) {
  constexpr int most_calls = 64;
  const std::vector cases(std::clamp(static_cast<int>(budget / (work_of(point) + case_cost)), 4, most_calls),
                          point.to_case());
  auto outcomes = run_and_charge(cases, point, full_limit_);
  Repetition repetition{.calls = static_cast<int>(outcomes.size())};
  for (const auto& outcome : outcomes) {
    if (!is_same_failure(outcome)) continue;
    ++repetition.failures;
    failure_ = Failure{point, outcome};
    repetition.varies |=
        !std::ranges::all_of(outcomes, [&](const Outcome& other) { return fail_alike(outcome, other); });
  }
  return repetition;
}

bool Prober::fails_only_at_first(const Point& point) {
  if (ends_worker_ || symptom_ == Symptom::hang) return false;
  constexpr int processes = 3;
  for (int i = 0; i < processes; ++i) {
    if (i > 0 && !confirm(point)) return false;
    const auto again = run(point, full_limit_);
    if (!again || !has_passed_checks(*again, point.function())) return false;
  }
  return true;
}

Prober::Pace Prober::test_pace(const Point& point) {
  const bool may_be_slow = symptom_ == Symptom::wrong_value && point.function().sweep.element_cost > 1 &&
                           !runner_->starts_slowly() && !is_race_;
  if (!may_be_slow) return Pace::fails;
  CaseSettings settings = short_limit_;
  settings.limit = slow_call_limit;
  const auto outcome = run(point, settings);
  if (outcome && outcome->status == Status::timeout) return Pace::slow;
  return outcome && is_same_failure(*outcome) ? Pace::fails : Pace::passes;
}

Prober::Result Prober::test(const Point& point, int least_draws) {
  const bool has_other_cause = std::ranges::any_of(others_, [&](const Cause& other) {
    const bool is_dear = other.smallest.outcome.ends_worker() || other.symptom() == Symptom::hang || other.is_slow;
    return other.is_confirmed && (is_dear || is_same_failure(other.smallest.outcome)) && other.has_rule() &&
           holds(other.rule, point);
  });
  if (has_other_cause || !has_budget() || avoids(guard_of(point))) return Result::unknown;

  auto first = run(point, short_limit_);
  if (first && first->status == Status::crash && symptom_ != Symptom::crash && runner_->is_fresh() &&
      restarts_slowly() && guard_of(point) != (failure_ ? guard_of(failure_->point) : original_guard_))
    avoided_guards_.push_back(guard_of(point));
  if (const auto result = judge(std::move(first), [&] { return point; })) return *result;
  const auto draw = draw_option(point);
  if (!draw || least_draws == 0) return Result::passes;

  std::vector<int64_t> draws(std::min(
      is_cheap(point) || least_draws == most_draws ? std::max(draws_, least_draws) : draws_, affordable_draws(point)));
  std::iota(draws.begin(), draws.end(), 0);
  draws.erase(draws.begin() + std::clamp<int64_t>(std::get<int64_t>(point[*draw]), 0, std::ssize(draws) - 1));
  for (size_t tried = 0; tried < draws.size();) {
    // The draws of a small case are sent together, in growing batches, since an early one often fails.
    const size_t together = is_cheap(point) && !prelude_ ? std::min(draws.size() - tried, 8 + 4 * tried) : 1;
    if (tried >= usual_draws && !has_budget()) return Result::unknown;
    auto outcomes = run_draws(point, *draw, std::span(draws).subspan(tried, together));
    for (size_t i = 0; i < together; ++i, ++tried) {
      if (i == outcomes.size()) return Result::unknown;
      const auto result = judge(std::move(outcomes[i]), [&] { return *point.with(*draw, draws[tried]); });
      // A failure that came this late is rarer here than in the case that was calibrated.
      if (result == Result::fails && tried > 0 && !is_hasty_)
        draws_ = std::max(draws_, std::min(usual_draws, 4 * static_cast<int>(tried + 1)));
      if (result) return *result;
    }
  }
  return can_tell_pass(point) ? Result::passes : Result::unknown;
}

int Prober::affordable_draws(const Point& point) const {
  if (has_costly_condition(point)) return 8;
  if (!is_cheap(point))
    return std::max(8, static_cast<int>(2 * elements_for_draws * point.function().sweep.probing / point.elements()));
  if (prelude_) return usual_draws;
  const double draws = elements_for_draws * point.function().sweep.probing / (point.elements() + 100);
  return std::clamp(static_cast<int>(draws), usual_draws, most_draws);
}

// Whether enough draws are affordable to say that the case passes. `draws_` miss a failure once in 1,000 times, so two
// thirds of them miss it once in 100.
bool Prober::can_tell_pass(const Point& point) const { return 3 * affordable_draws(point) >= 2 * draws_; }

bool Prober::is_too_rare_for(const Point& point) const { return draws_ > usual_draws && !can_tell_pass(point); }

bool Prober::calibrate(const Point& failing) {
  constexpr double work_at_full_effort = 0.005;
  // Finding a threshold takes a dozen probes for each size, however large the case is.
  budget_for_size_ = std::min(2 * stage_budget, 60 * work_of(failing));
  stage_end_cost_ += budget_for_size_;
  effort_for_size_ = std::clamp(work_at_full_effort / work_of(failing), least_effort, 1.0);
  if (is_long(failing)) effort_for_size_ = std::min(effort_for_size_, 2 * least_effort);
  const auto draw = draw_option(failing);
  if (!draw) return false;
  // 16 failures give the rate to within a quarter.
  const int enough_failures = std::max(2, static_cast<int>(16 * effort()));
  int failures = 0;
  int tried = 0;
  for (; failures < enough_failures && tried < (is_long(failing) ? draws_of_long_case : usual_draws) && has_budget();
       ++tried) {
    const auto outcome = run(*failing.with(*draw, int64_t{most_draws + tried}), short_limit_);
    failures += outcome && is_same_failure(*outcome) ? 1 : 0;
  }
  // A rare failure takes many more draws to measure.
  while (!is_long(failing) && failures < enough_failures && tried < affordable_draws(failing) && has_budget()) {
    std::vector<int64_t> draws(usual_draws);
    std::iota(draws.begin(), draws.end(), most_draws + tried);
    const auto outcomes = run_draws(failing, *draw, draws);
    if (outcomes.empty()) break;
    tried += static_cast<int>(outcomes.size());
    failures +=
        static_cast<int>(std::ranges::count_if(outcomes, [&](const Outcome& one) { return is_same_failure(one); }));
  }
  // Enough draws to miss a failing case less than once in a thousand, even if the true rate is a fifth lower.
  const double rate = std::max(0.5, static_cast<double>(failures)) / std::max(1, tried);
  draws_ = failures == tried ? 1 : 2 + static_cast<int>(std::log(1e-3) / std::log(1 - rate * 0.8));
  if (is_long(failing)) draws_ = std::min(draws_, draws_of_long_case);
  return failures < tried;
}

bool Prober::restarts_slowly() const {
  return runner_->starts_slowly() || restart_seconds_.value_or(0) > slow_restart_seconds;
}

double Prober::effort() const {
  const bool needs_restarts = ends_worker_ || prelude_;
  if (is_hasty_ || symptom_ == Symptom::hang || (needs_restarts && restarts_slowly())) return least_effort;
  // Where few draws fail, each case that passes must do so many times.
  constexpr int many_draws = 50;
  constexpr double reduced_effort = 0.3;
  constexpr double effort_with_restarts = 0.15;
  return std::min({most_effort_, effort_for_size_, draws_ > many_draws ? reduced_effort : 1,
                   needs_restarts ? effort_with_restarts : 1});
}

void Prober::start_stage() {
  const double budget = std::min(ends_worker_ ? short_stage_budget : stage_budget, stage_budget * most_effort_);
  stage_end_cost_ = cost_ + std::min(stage_budget, budget_for_size_) + (is_hasty_ ? short_stage_budget : budget) +
                    (restarts_slowly() ? slow_restarts_in_a_stage * slow_restart_cost : 0);
  stage_deadline_ = runner_->seconds() + stage_backstop_seconds * most_effort_;
}

}  // namespace ksweep

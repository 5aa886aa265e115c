#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "findings/case_runner.hpp"
#include "findings/cause.hpp"

namespace ksweep {

// Runs variations of one failure, called probes, and says whether they fail in the same way.
//
// A diagnosis has stages, such as shrinking, each with a budget. A probe is charged by its operations and elements, and
// not by the time that it took, so a busy machine gives the same findings as an idle one.
class Prober {
 public:
  enum class Result { fails, passes, unknown };
  static constexpr int most_draws = 4000;
  static constexpr double least_effort = 0.05;

  // `others` are the function's causes so far. What they explain is `unknown`, and is not run.
  Prober(CaseRunner& runner, const CaseSettings& settings, const Failure& original, std::span<const Cause> others);

  // Runs the case in a new process, after the prelude, with the run's own time limit.
  std::optional<Failure> confirm(const Point& point);
  struct Repetition {
    int calls = 0;
    int failures = 0;
    bool varies = false;  // some failed, and not all alike
  };
  // Runs the case several times with the same inputs, within about this cost. See `failure`.
  Repetition repeat(const Point& point, double budget = 0.01);
  // Whether a case that has just been confirmed fails in every new process, and never when it is run there again.
  bool fails_only_at_first(const Point& point);
  // Runs the case once, and stops a call that takes many times what its operations should, as when an iteration does
  // not converge. Only a solver's wrong values can be `slow`.
  enum class Pace { passes, fails, slow };
  Pace test_pace(const Point& point);
  // Tries other draws too, as many as `calibrate` found to be needed; if those cost too much, a case that does not fail
  // is `unknown`. With 0 for `least_draws` it runs the case just once. On `fails`, see `failure`.
  Result test(const Point& point, int least_draws = 1);
  const Failure& failure() const { return *failure_; }
  // Whether this value of --guard has turned the failure into a crash that costs a slow restart, as on a GPU. Such a
  // probe tells nothing, so no more are run.
  bool avoids(const Value& guard) const { return std::ranges::count(avoided_guards_, guard) > 0; }
  int draws() const { return draws_; }
  // Learns how often other draws of a failing case fail. Returns whether some do not.
  bool calibrate(const Point& failing);
  // Whether the failure is so rare that even this case cannot be given enough draws to say that it passes.
  bool is_too_rare_for(const Point& point) const;

  // From now on every case gets a new process, which runs these first.
  void isolate(std::vector<Case> prelude) { prelude_ = std::move(prelude); }
  // From now on a failure that is hard to bring about is not sought.
  void hurry() { is_hasty_ = true; }
  void set_others(std::span<const Cause> others) { others_ = others; }
  // Between 0 and 1: the share of the usual probes to make, which is low where a failing one is costly.
  double effort() const;
  bool restarts_slowly() const;
  void start_stage();
  bool has_budget() const { return cost_ < stage_end_cost_ && runner_->seconds() < stage_deadline_; }
  // Of all probes so far, in the seconds that they would take on an idle machine.
  double cost() const { return cost_; }

 private:
  int affordable_draws(const Point& point) const;
  bool can_tell_pass(const Point& point) const;
  bool is_same_failure(const Outcome& outcome) const;
  // The cases are all of the point's size, or else are a prelude and the point.
  std::vector<Outcome> run_and_charge(std::span<const Case> cases, const Point& point, const CaseSettings& settings);
  std::optional<Outcome> run(const Point& point, const CaseSettings& settings);
  // Just the first draw, if there is a prelude. Fewer outcomes than draws mean that the process died.
  std::vector<Outcome> run_draws(const Point& point, size_t option, std::span<const int64_t> draws);
  // Nothing, if the case passed.
  std::optional<Result> judge(std::optional<Outcome> outcome, const std::function<Point()>& point);

  CaseRunner* runner_;
  CaseSettings full_limit_;  // the run's own
  CaseSettings short_limit_;
  Symptom symptom_;
  Outcome original_;  // if it is outside an operand, a failure elsewhere is another fault
  Value original_guard_;
  std::vector<Value> avoided_guards_;
  bool is_race_;
  bool may_hang_;  // so that probes get a short time limit
  std::span<const Cause> others_;
  double most_effort_;
  std::optional<std::vector<Case>> prelude_;
  std::optional<Failure> failure_;
  int draws_ = 1;
  double effort_for_size_ = 1;
  double budget_for_size_ = 0;
  bool is_hasty_ = false;
  bool ends_worker_ = false;
  std::optional<double> restart_seconds_;  // a new process and its first call
  double cost_ = 0;
  double stage_end_cost_ = 0;
  double stage_deadline_ = 0;
};

}  // namespace ksweep

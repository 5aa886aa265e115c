#pragma once

#include "findings/prober.hpp"
#include "sweep/random_values.hpp"

namespace ksweep {

// Learns which options matter to a failure: varies them one by one and at random, fits a rule, and tries to refute it.
class Experiment {
 public:
  // `origin` is the case that was shrunk to the cause's smallest.
  Experiment(Prober& prober, Cause& cause, const Point& origin);

  // Fills in the cause's evidence and rule.
  void run();
  // If one rule holds for this cause and the other, the other becomes both.
  bool merge_into(Cause& other);

 private:
  bool is_informative(size_t option, const Value& value) const;
  std::vector<Value> neighbours(size_t option) const;
  void try_point(const std::optional<Point>& point);
  void make_each_plain();
  void try_condition(size_t option);
  void try_guards_and_tiles();
  void vary_one_by_one();
  void vary_shape(std::vector<Value>& values);
  void vary_at_random();
  // A random case that meets the rule, except perhaps for the condition `broken`.
  std::optional<Point> draw_meeting(const Rule& rule, const Condition* broken);
  Rule fit(std::span<const Point> anchors);
  // Fits a rule, and tests it inside and just outside, until it stands.
  Rule fit_and_test(std::span<const Point> anchors);
  void drop_lucky_conditions();
  size_t scaled(double count) const;

  Prober* prober_;
  Cause* cause_;
  Point anchor_;  // the smallest case, which every rule must include
  Point origin_;
  RandomStream rng_;
  std::vector<RandomValues> random_;  // by option
  size_t slight_failures_ = 0;
  size_t bounded_failures_ = 0;
};

}  // namespace ksweep

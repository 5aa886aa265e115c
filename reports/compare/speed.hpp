#pragma once

#include <string>

#include "reports/compare/joined_problem.hpp"

namespace ksweep {

// Two runs of one program differ by several percent in ways that no spread within a run shows: clock speed, placement
// in memory, other work on the machine. So a smaller difference between measured times is never a verdict.
inline constexpr double least_measured_difference = 0.1;

SpeedRatio compare_times(const Timing& own, const Timing& reference);

// Gives a speed to the ranked entries of each backend but the reference. Each is set against the reference's entry
// with the same text, or else its fastest. A composed case says nothing of what the library can do, so nothing is set
// against it, except in a regression check, which asks only whether the time has grown.
void judge_speeds(JoinedProblem& problem, size_t reference, bool is_regression_check);

// The ratios of one function on one backend.
class SpeedTally {
 public:
  // `limit` is the ratio that a regression check allows, if there is one.
  explicit SpeedTally(std::optional<double> limit) : limit_(limit) {}

  void add(const SpeedRatio& speed, std::string_view text);

  uint64_t count() const;
  uint64_t count(Pace pace) const { return counts_.at(static_cast<size_t>(pace)); }
  // The geometric mean. Ratios of unlike times enter it only if there are no others.
  SpeedRatio overall() const;
  // Whether the limit is broken: by the mean, or by more or clearer cases than noise explains.
  bool is_regression() const;
  uint64_t cases_over_limit() const { return over_limit_.slower; }

  struct Slowest {
    double ratio = 0;  // 0 if no case is slower
    std::string text{};
  };
  const Slowest& slowest() const { return slowest_; }

 private:
  // Noise makes cases faster as often as slower, so only an excess of slower ones means anything.
  struct Outliers {
    uint64_t slower = 0;
    uint64_t faster = 0;

    void add(Pace pace) { ++(pace == Pace::slower ? slower : faster); }
    double excess() const { return static_cast<double>(slower) - static_cast<double>(faster); }
  };

  uint64_t verdicts() const { return count(Pace::within_noise) + count(Pace::faster) + count(Pace::slower); }

  std::optional<double> limit_;
  std::array<uint64_t, pace_names.size()> counts_{};
  double logarithms_ = 0;
  double unlike_logarithms_ = 0;
  double squared_noise_ = 0;
  bool is_modelled_ = true;
  bool is_composed_ = false;
  bool is_throttled_ = false;
  Outliers over_limit_;
  Outliers doubled_;          // those of them that are also beyond a factor of two
  Outliers clearly_doubled_;  // and those of these whose spreads are small
  Slowest slowest_;
};

}  // namespace ksweep

// Cases with --calls stand for an application, whose time is the sum of each call's time by its count.
#pragma once

#include <vector>

#include "reports/compare/joined_problem.hpp"

namespace ksweep {

class Application {
 public:
  Application() = default;
  // `is_timed`: for each backend, whether it has any time at all.
  explicit Application(std::vector<bool> is_timed) : is_timed_(std::move(is_timed)), shares_(is_timed_.size()) {}

  // After its answers have been judged. A case without --calls counts once.
  void add(const JoinedProblem& problem);
  bool has_counts() const { return has_counts_; }
  // By function, the legal calls that no backend ran.
  const CountsByName& unrun_calls() const { return unrun_calls_; }

  bool is_composed(size_t backend) const { return shares_[backend].is_composed; }
  // Its time over the first backend's, for the calls that both timed alike. None if there is no such call.
  std::optional<SpeedRatio> speed_against_first(size_t backend) const;

  struct Ranking {
    struct Place {
      size_t backend;
      double seconds;
    };
    struct Gap {
      size_t backend;
      double wrong_calls;
      double missing_calls;  // that it did not run or time
    };

    std::vector<Place> places{};  // the fastest first
    double calls = 0;             // that those times are for
    double all_calls = 0;         // that any backend ran
    double time_share = 1;        // the least part of a backend's whole time that those calls take
    std::vector<Gap> gaps{};
    bool is_modelled = false;
    bool has_unlike_times = false;  // modelled and measured, or cold and warm
  };
  // Of the backends that got every call right, if there are two. Otherwise of all that have times, on the calls that
  // they all got right.
  Ranking ranking() const;

 private:
  struct Share {
    double seconds = 0;
    double common_seconds = 0;
    double wrong_calls = 0;
    double missing_calls = 0;
    bool is_composed = false;  // any of its times
    // For speed_against_first.
    double paired_seconds = 0;
    double paired_first_seconds = 0;
    double squared_noise = 0;  // in seconds
  };

  std::vector<bool> is_timed_;
  std::vector<Share> shares_;
  bool has_counts_ = false;
  CountsByName unrun_calls_;
  double calls_ = 0;
  double common_calls_ = 0;
  std::optional<std::pair<Clock, bool>> manner_;  // the clock, and whether the caches were cold
  bool has_unlike_times_ = false;
};

}  // namespace ksweep

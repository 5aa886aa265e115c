#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

namespace ksweep {

// How long a call may take.
struct TimeLimit {
  double seconds = 60;
  // The limit grows with the work at this rate, and for a library that compiles on first use. 0: it is fixed.
  double slowest_operations_per_second = 2e7;
  bool allows_compiling = true;

  // For the worker's own work on a small case, between the calls.
  double own_seconds() const { return std::max(5.0, seconds); }
  bool is_fixed() const { return slowest_operations_per_second == 0; }
  static TimeLimit fixed(double limit) { return {limit, 0, false}; }
};

// How each case is run. It is plain data, which travels to the workers.
struct CaseSettings {
  static constexpr uint64_t default_seed = 1;
  static constexpr int most_callers = 64;

  uint64_t seed = default_seed;
  TimeLimit limit{};
  bool strict = false;    // traits fail
  bool estimate = false;  // a model's figures alone
  bool time = false;
  bool cold_caches = false;
  double timing_seconds = 0.2;  // for each case, at most
  // Unless it is 0, the time is the mean of exactly this many calls, after `warm_up_calls` (of which there is at least
  // one).
  int64_t timed_calls = 0;
  int warm_up_calls = 1;
  bool checks_values = true;         // otherwise a case is `unchecked` unless it goes astray
  bool only_asks_workspace = false;  // the outcome is `estimated`, and its reason the size, as in "512 bytes"
  // Unless it is `none`, a case first looks for the guard on a device that its call would touch, within this reach.
  enum class Reach { none, near, far } locates_faults = Reach::none;
  int helper_threads = 1;
  // With more than one, a case that has passed is called again and again while other threads call others.
  int callers = 1;
  double concurrent_seconds = 0;  // for how long

  // A race may need thousands of calls to show, so a short run gives each of its cases more time.
  void share_concurrent_time_among(uint64_t cases) {
    constexpr double seconds_in_all = 2;
    constexpr double least_seconds = 1e-4;
    concurrent_seconds = std::max(least_seconds, seconds_in_all / static_cast<double>(std::max<uint64_t>(1, cases)));
  }
};

}  // namespace ksweep

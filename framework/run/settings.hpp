#pragma once

#include <cstdint>
#include <optional>

namespace ksweep {

// How long a call may take.
struct TimeLimit {
  double seconds = 60;
  // The limit grows with the work at this rate, and for a library that compiles on first use. 0: it is fixed.
  double slowest_operations_per_second = 2e7;
  bool allows_compiling = true;

  bool is_fixed() const { return slowest_operations_per_second == 0; }
  static TimeLimit fixed(double limit) { return {limit, 0, false}; }
};

// How each case is run. It is plain data, which travels to the workers.
struct CaseSettings {
  static constexpr uint64_t default_seed = 1;

  uint64_t seed = default_seed;
  TimeLimit limit{};
  bool strict = false;    // traits fail
  bool estimate = false;  // a model's figures alone
  bool time = false;
  bool cold_caches = false;
  double timing_seconds = 0.2;  // for each case, at most
  int helper_threads = 1;
};

}  // namespace ksweep

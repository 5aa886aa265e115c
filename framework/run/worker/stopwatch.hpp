#pragma once

#include "run/worker/stage.hpp"

namespace ksweep {

// Times a call that has been prepared, run once and found right.
class Stopwatch {
 public:
  Stopwatch(LibraryCalls& calls, Stage& stage) : calls_(&calls), stage_(&stage) {}

  // Repeats the call until its median time is stable, restoring what it overwrites outside the clock.
  Timing measure(const ksweep_call& call, const CaseSettings& settings);

 private:
  Timing mean_of_calls(const ksweep_call& call, const CaseSettings& settings);
  double time_once(const ksweep_call& call);

  LibraryCalls* calls_;
  Stage* stage_;
};

}  // namespace ksweep

#pragma once

#include "worker/operand_buffers.hpp"

namespace ksweep {

// Times a call that has been prepared, run once and found right.
class Stopwatch {
 public:
  Stopwatch(LibraryCalls& calls, OperandBuffers& buffers) : calls_(&calls), buffers_(&buffers) {}

  // Repeats the call until its median time is stable, restoring what it writes outside the clock. The buffers are left
  // with the results of a repetition that took about that time.
  Timing measure(const ksweep_call& call, const CaseSettings& settings);

  // The rest is for after `measure`.
  // Why the times of the device's clock cannot be true, whatever the call did. Empty if they can.
  std::string timer_fault() const;
  Timing on_host_clock() const;

 private:
  Timing mean_of_calls(const ksweep_call& call, const CaseSettings& settings);
  Timing median_of_calls(const ksweep_call& call, const CaseSettings& settings);
  void take_sample(const ksweep_call& call);

  LibraryCalls* calls_;
  OperandBuffers* buffers_;
  std::vector<double> samples_;       // by the device's clock, if it has one
  std::vector<double> host_samples_;  // each spans the whole of the other
};

}  // namespace ksweep

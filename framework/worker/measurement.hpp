#pragma once

#include "base/registry.hpp"
#include "worker/operand_buffers.hpp"

namespace ksweep {

struct Measurement {
  Timing timing;  // by the device's clock, if it has one
  Timing on_host_clock;
  std::string timer_fault;  // why the times of the device's clock cannot be true, whatever the call did; or empty
};

// Times a call that has been prepared, and whose operands have just been placed. It leaves them with the results of a
// repetition that took about that time. timing/ registers the one that there is.
using Measure = Measurement (*)(LibraryCalls&, OperandBuffers&, const ksweep_call&, const CaseSettings&,
                                bool is_composed);

}  // namespace ksweep

#pragma once

#include "pim_model/model/costs.hpp"
#include "pim_model/model/placement.hpp"

namespace ksweep::pim {

// One pass of one bank over its share of a matrix, in closed form.
struct Pass {
  MemoryTimes times;
  Commands commands;
  // Further counts, which only the estimate of energy uses.
  double rows_opened = 0;  // for weights, scales and results
  double scale_writes = 0;
  double store_commands = 0;
  double other_commands = 0;
};

Pass cost_of_pass(const Machine& machine, const Placement& placement, int64_t columns, int64_t vectors);

}  // namespace ksweep::pim

#pragma once

#include "pim_model/model/costs.hpp"
#include "pim_model/model/placement.hpp"

namespace ksweep::pim {

struct Estimate {
  Placement placement;
  int64_t padded_columns = 0;  // on the host, which pads to whole blocks
  int64_t vectors_per_pass = 0;
  int64_t concurrent_matrices = 1;
  Costs costs;
};

// Throws plugin::Error with the rule that forbids it.
Estimate estimate_gemv(const Machine& machine, const Gemv& gemv);
// Only the host's time and energy, for a product that PIM need not be able to run.
Costs host_costs(const Machine& machine, const Gemv& gemv);

}  // namespace ksweep::pim

#pragma once

#include <cstdint>
#include <optional>

#include "pim_model/model/costs.hpp"

namespace ksweep::pim {

// The search for the least batch size at which the host is at least as fast as PIM.
struct CrossoverSearch {
  int64_t largest_batch = 0;

  template <class Visit>
  void each(Visit&& visit) {
    visit(largest_batch,
          {"crossover_up_to", "0", "0:65536", "",
           "[The crossover] look for the least batch size at which the host wins, up to this one; 0: do not look"});
  }

  // PIM's time rises in steps, one for each pass, so the lead can change more than once and bisection would not do.
  // The search ends at a batch that has no costs, because it does not fit.
  template <class CostsAt>
  std::optional<int64_t> run(CostsAt&& costs_at) const {
    for (int64_t batch = 1; batch <= largest_batch; ++batch) {
      const std::optional<Costs> costs = costs_at(batch);
      if (!costs) break;
      if (costs->host_ns <= costs->pim_ns()) return batch;
    }
    return std::nullopt;
  }
};

}  // namespace ksweep::pim

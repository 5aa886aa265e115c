// What Slurm, an MPI launcher, Flux or Cray PALS says of this process.
#pragma once

#include <optional>

#include "results/shard.hpp"

namespace ksweep {

struct Rank {
  Shard shard{};
  // Among the launcher's processes on this machine.
  std::optional<uint64_t> local_rank{};
  uint64_t local_count = 1;
  bool ends_together = false;  // the launcher kills the others when one exits with any status but 0
};

// Reads the environment. Throws UsageError if no launcher started this process.
Rank rank_from_launcher();

// Returns once every process of an Open MPI job has called it.
void wait_for_other_ranks();

}  // namespace ksweep

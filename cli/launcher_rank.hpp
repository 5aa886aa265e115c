// What Slurm, an MPI launcher, Flux or Cray PALS says of this process.
#pragma once

#include "results/shard.hpp"

namespace ksweep {

// Reads the environment. Throws UsageError if no launcher started this process.
Rank rank_from_launcher();

// Returns once every process of an Open MPI job has called it.
void wait_for_other_ranks();

}  // namespace ksweep

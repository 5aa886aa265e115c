#pragma once

#include "results/baseline.hpp"

namespace ksweep {

// Whether the two describe the same failures, wherever they apply and whatever their figures and notes.
bool have_same_pattern(const KnownFault& one, const KnownFault& other);

// Entries that differ only in their kernels and figures become one, with the worst of the figures. An entry
// is scoped to the kernels that showed it once others are known to lack it; `kernel_sets` are those of the run.
std::vector<KnownFault> join_entries(std::vector<KnownFault> faults, const std::vector<std::string>& kernel_sets);

}  // namespace ksweep

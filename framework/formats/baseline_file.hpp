#pragma once

#include "results/baseline.hpp"

namespace ksweep {

// Throws UsageError, naming the file and line.
Baseline read_baseline(const std::string& path);
std::string baseline_text(const Baseline& baseline);

}  // namespace ksweep

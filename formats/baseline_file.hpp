#pragma once

#include "results/baseline.hpp"

namespace ksweep {

// Throws UsageError, naming the file and line.
Baseline read_baseline(const std::string& path);
// What a run starts from if it is to write `path`: the entries that the file already has, and those of `expected`,
// which alone excuse failures. Throws UsageError if the file holds anything but a baseline.
Baseline baseline_to_update(const std::string& path, const Baseline& expected);
// The text of that file, changed only where the entries have.
std::string baseline_text(const Baseline& baseline);

}  // namespace ksweep

#pragma once

#include <optional>

#include "results/records.hpp"

namespace ksweep {

// The first error that valgrind has written about this process to its output file, if any. It counts as a crash, which
// ends the worker, because a process hears of each error only once.
std::optional<Outcome> launcher_complaint(int output);

}  // namespace ksweep

#pragma once

#include <optional>
#include <string_view>

#include "results/records.hpp"

namespace ksweep {

// The first error that valgrind has printed about this process, if any. It counts as a crash, which
// ends the worker, because a process hears of each error only once.
std::optional<Outcome> launcher_complaint(std::string_view printed);

}  // namespace ksweep

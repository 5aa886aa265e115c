// A results file as a suite: its failures.
#pragma once

#include "cli/command.hpp"

namespace ksweep {

// If the arguments name results files, adds the flags on which their failures depend, such as the backend and the seed.
// A flag that is given already stays as it is.
Invocation with_flags_of_results(Invocation invocation, bool takes_jobs);

}  // namespace ksweep

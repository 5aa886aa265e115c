#pragma once

#include <string>
#include <vector>

#include "cli/selection.hpp"

namespace ksweep {

// The names in the user's own suites for which no backend has a function. The installed suites are for any backend, and
// so ask for none; and --function says by itself what is asked for.
std::vector<std::string> functions_lacking(const Selection& selection, const std::vector<Assignment>& assignments);

}  // namespace ksweep

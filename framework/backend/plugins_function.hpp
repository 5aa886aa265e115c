#pragma once

#include "backend/backend_info.hpp"
#include "function/function.hpp"

namespace ksweep {

// A function that only the plugin knows, as OfferedFunctions makes it, for a caller that needs no catalogue. Throws
// UsageError if an option is described wrongly.
Function plugins_function(const FunctionInfo& info);

}  // namespace ksweep

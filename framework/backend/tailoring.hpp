#pragma once

#include "backend/backend_info.hpp"
#include "ksweep/tailoring.h"

namespace ksweep {

// Shows a plugin the outline of each of its functions, and takes its options for them. Throws UsageError.
void tailor(const ksweep_tailoring& plugin, void* state, std::vector<FunctionInfo>& functions);

}  // namespace ksweep

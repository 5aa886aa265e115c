#pragma once

#include "backend/loaded_backend.hpp"
#include "base/registry.hpp"

namespace ksweep {

// Register one of these to change what a backend that has just opened says of its functions. It may throw UsageError.
using AmendFunctions = void (*)(const LoadedBackend& backend, std::vector<FunctionInfo>& functions);

}  // namespace ksweep

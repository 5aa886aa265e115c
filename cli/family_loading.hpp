#pragma once

#include <string>
#include <vector>

#include "backend/backend_spec.hpp"

namespace ksweep {

// Adds families to the catalogue: those in the plugin path, then those that the backends' plugins are, then the named
// ones, so that a later one takes precedence. A worker reads each. Call it before any backend is opened. Throws
// UsageError.
void load_families(const std::vector<std::string>& named, const std::vector<BackendSpec>& backends);

}  // namespace ksweep

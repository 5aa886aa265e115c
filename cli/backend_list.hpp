#pragma once

#include <string>
#include <vector>

#include "backend/backend_spec.hpp"

namespace ksweep {

// Throws UsageError.
// With no texts, the backend is KSWEEP_BACKEND's or else `otherwise`. The labels come out distinct.
std::vector<BackendSpec> parse_backend_specs(std::vector<std::string> texts, const std::string& otherwise);

}  // namespace ksweep

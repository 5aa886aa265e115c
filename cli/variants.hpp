#pragma once

#include <memory>
#include <vector>

#include "supervisor/backend.hpp"

namespace ksweep {

// The backend, or one for each value that a setting's "all" stands for (ksweep/variants.h). Throws UsageError as
// Backend's constructor does.
std::vector<std::unique_ptr<Backend>> open_variants(const BackendSpec& spec);

}  // namespace ksweep

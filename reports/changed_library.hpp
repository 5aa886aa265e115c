#pragma once

#include <optional>
#include <string>

#include "results/records.hpp"

namespace ksweep {

// The path of a library in `later` that `earlier` knows only with other contents. Libraries that just one of them has
// are no change, since other cases and other devices load others.
std::optional<std::string> changed_library(const LibraryKeys& earlier, const LibraryKeys& later);

}  // namespace ksweep

#pragma once

#include <string>

#include "cpu_blas/library_helpers.hpp"

namespace ksweep::plugin {

// The name of the set of kernels that a library uses, or nothing if it does not say. Throws Error if the environment
// asks for a set that the library did not take, or that this CPU cannot run.
std::string kernels_in_use(const LibraryHelpers& library);

}  // namespace ksweep::plugin

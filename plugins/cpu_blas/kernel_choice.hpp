#pragma once

#include <string>
#include <vector>

#include "cpu_blas/library_helpers.hpp"
#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

// These two apply the setting `kernels`: one before the library is loaded, and one before it is first called. The
// second throws Error if the library has no such set.
void set_kernel_variable(const Settings& settings);
void choose_kernels(const LibraryHelpers& library, const Settings& settings);

// The sets that this CPU can run, and that a build of the library may have.
std::vector<std::string> possible_kernels(const LibraryHelpers& library);

// The name of the set of kernels that a library uses, or nothing if it does not say. Throws Error if the environment
// asks for a set that the library did not take, or that this CPU cannot run.
std::string kernels_in_use(const LibraryHelpers& library);

}  // namespace ksweep::plugin

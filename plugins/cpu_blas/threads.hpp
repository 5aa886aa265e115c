#pragma once

#include <string>

#include "cpu_blas/library_helpers.hpp"
#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

// Sets the variables that libraries read when they load. Throws Error if the setting `threads` is no count.
void set_thread_variables(const Settings& settings);

// Gives a loaded library the setting `threads`, and says what it then reports, as in "8 threads". Empty without it.
std::string set_threads(const LibraryHelpers& library, const Settings& settings);

}  // namespace ksweep::plugin

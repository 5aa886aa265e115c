#pragma once

#include <string>

#include "common/shared_library.hpp"

namespace ksweep::plugin {

// The path of a library, then ", with PATH" for each other that may compute its results: a BLAS that was loaded ahead
// of it, and those that it needs, except the runtimes of languages.
std::string path_with_dependencies(const SharedLibrary& library);

}  // namespace ksweep::plugin

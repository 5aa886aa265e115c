// Opening AMD's and NVIDIA's libraries, and telling their versions.
#pragma once

#include "common/shared_library.hpp"

namespace ksweep::plugin {

// As SharedLibrary's constructor, but refuses a library that cannot work with this build's runtime.
SharedLibrary open_vendor_library(const std::optional<std::string>& chosen, const std::vector<std::string>& usual);

// "2.2.60202", from the name of the file; empty if that has none.
std::string file_version(const SharedLibrary& library);

// Whether one of AMD's libraries is older than the release `rocm`, which gave its file the major version `file_major`.
bool is_before_rocm(const SharedLibrary& library, int rocm, int file_major);

// " over rocBLAS 4.2.1", if `library` passes its calls on to the one of that name; otherwise empty.
std::string library_behind(const SharedLibrary& library, const std::string& name);

}  // namespace ksweep::plugin

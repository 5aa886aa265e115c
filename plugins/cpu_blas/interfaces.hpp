// The option `interface`: which of a library's symbols a call goes through.
#pragma once

#include <vector>

#include "ksweep/plugin.hpp"
#include "signatures/signature.hpp"

namespace ksweep::plugin {

// Fortran's option letters mean the same in either case.
enum class LibraryInterface { cblas, fortran, lowercase_fortran };

// Adds the option if a routine can be called in more than one way. CBLAS is the default where there is one.
void add_interface_option(const Signature& routine, bool has_cblas, bool has_fortran, std::vector<Option>& options);

// That of a call, or `usual` if its function has no such option.
LibraryInterface interface_of(const Call& call, LibraryInterface usual);

}  // namespace ksweep::plugin

#pragma once

#include <string>

#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

// Fortran takes every scalar by address, and CBLAS the complex ones. They are the caller's, and may be constants.
inline Error changed_argument_error(const std::string& name) {
  return {KSWEEP_STRAY_WRITE, "the argument " + name + " was changed"};
}

}  // namespace ksweep::plugin

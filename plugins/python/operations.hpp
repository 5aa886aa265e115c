#pragma once

#include <string>

#include "ksweep/family.h"

namespace ksweep::plugin::python {

// The operations that the file defines with @ksweep.operation. Throws Error.
const ksweep_family* family_of(const std::string& path);

}  // namespace ksweep::plugin::python

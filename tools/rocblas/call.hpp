#pragma once

#include "tools/rocblas/arguments.hpp"

namespace ksweep::rocblas {

// The case that rocblas-bench would run. `ignored` lists the flags that may be there and do not change the call. Throws
// UsageError.
LoggedCall call_of(const Arguments& arguments, std::string_view ignored);

}  // namespace ksweep::rocblas

#pragma once

#include "function/function.hpp"
#include "tools/rocblas/arguments.hpp"

namespace ksweep::rocblas {

// The function that -f and the types mean. -f may also have its precision in it, as in "sgemm_batched". Throws
// UsageError if there is none.
const Function& function_of(const Arguments& arguments);

}  // namespace ksweep::rocblas

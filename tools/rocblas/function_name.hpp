#pragma once

#include "formats/rocblas/arguments.hpp"
#include "functions/function.hpp"

namespace ksweep::rocblas {

// The function that -f and the types mean. -f may also have its precision in it, as in "sgemm_batched". Throws
// UsageError if there is none.
const Function& function_of(const Arguments& arguments);

}  // namespace ksweep::rocblas

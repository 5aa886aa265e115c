#pragma once

#include "common/provider.hpp"
#include "cpu_blas/cpu_library.hpp"

namespace ksweep::plugin {

// The tensor functions: contraction on the library's gemm, and if `offers_loops` the others, which call no library. The
// library must outlive the provider.
std::unique_ptr<Provider> make_tensor_provider(const CpuLibrary& library, bool offers_loops);

}  // namespace ksweep::plugin

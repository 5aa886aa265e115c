#pragma once

#include "common/provider.hpp"
#include "cpu_blas/cpu_library.hpp"

namespace ksweep::plugin {

// The BLAS routines that the library has. It must outlive the provider.
std::unique_ptr<Provider> make_blas_provider(const CpuLibrary& library);

}  // namespace ksweep::plugin

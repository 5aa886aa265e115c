#pragma once

#include "common/provider.hpp"
#include "common/shared_library.hpp"
#include "hip_blas/hip_device.hpp"

namespace ksweep::plugin {

// hipBLAS or cuBLAS, whichever the library is.
std::unique_ptr<Provider> make_vendor_blas(HipDevice& device, const SharedLibrary& library);

}  // namespace ksweep::plugin

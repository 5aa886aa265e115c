#pragma once

#include "common/provider.hpp"
#include "common/shared_library.hpp"
#include "opencl_blas/opencl_device.hpp"

namespace ksweep::plugin {

std::unique_ptr<Provider> make_clblast(OpenClDevice& device, const SharedLibrary& library);

}  // namespace ksweep::plugin

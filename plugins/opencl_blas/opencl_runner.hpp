#pragma once

#include "kernels/kernel_runner.hpp"
#include "opencl_blas/opencl_device.hpp"

namespace ksweep::plugin {

// Between processes, compiled kernels are cached by the driver.
std::unique_ptr<KernelRunner> make_opencl_runner(OpenClDevice& device, const std::string& build_options);

}  // namespace ksweep::plugin

#pragma once

#include "hip_blas/hip_device.hpp"
#include "kernels/kernel_runner.hpp"

namespace ksweep::plugin {

std::unique_ptr<KernelRunner> make_hip_runner(HipDevice& device, const std::string& build_options);

}  // namespace ksweep::plugin

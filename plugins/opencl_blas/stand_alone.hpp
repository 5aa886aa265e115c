#pragma once

#include "common/call_text.hpp"
#include "opencl_blas/opencl_device.hpp"

namespace ksweep::plugin {

DeviceCode device_code_for(const OpenClDevice& device);

// A call of `symbol` in the CLBlast at `path`.
Program clblast_program(const OpenClDevice& device, const std::string& path, const std::string& symbol,
                        const Signature& routine, const Call& call);

}  // namespace ksweep::plugin

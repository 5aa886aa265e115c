#pragma once

#include "common/call_text.hpp"
#include "hip_blas/vendor_dialect.hpp"

namespace ksweep::plugin {

// For the current device.
DeviceCode hip_device_code();

Program vendor_program(const Dialect& dialect, const Signature& routine, const Call& call);

}  // namespace ksweep::plugin

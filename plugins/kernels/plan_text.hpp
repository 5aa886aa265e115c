#pragma once

#include "kernels/kernel_runner.hpp"

namespace ksweep::plugin {

// The plan as the kernel file and the code of a stand-alone program. Throws Error.
Program program_of(const Plan& plan, const Call& call, const KernelRunner& runner);

}  // namespace ksweep::plugin

#pragma once

#include "common/virtual_memory.hpp"

namespace ksweep::plugin {

// For the current device, which has this index. Throws Error.
std::unique_ptr<VirtualMemory> hip_virtual_memory(int device);

}  // namespace ksweep::plugin

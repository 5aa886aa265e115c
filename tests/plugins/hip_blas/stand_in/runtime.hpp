// What the stand-in runtime tells the stand-in libraries.
#pragma once

#include <cstddef>

#define EXPORTED extern "C" __attribute__((visibility("default")))

// Whether all of these bytes lie in one allocation of hipMalloc.
EXPORTED bool is_device_memory(const void* address, size_t bytes);

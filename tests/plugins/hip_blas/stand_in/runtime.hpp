// What the stand-in runtime tells the stand-in libraries.
#pragma once

#include <cstddef>

#define EXPORTED extern "C" __attribute__((visibility("default")))

// Whether all of these bytes lie in one allocation or mapping.
EXPORTED bool is_device_memory(const void* address, size_t bytes);
// As a kernel would: outside the device's memory, it loses the device. With STAND_IN_ABORTS, it ends the process
// instead.
EXPORTED void touch_device_memory(char* address, bool writes);

// These are within the runtime.
void note_device_memory(const void* address, size_t bytes);
bool forget_device_memory(const void* address);

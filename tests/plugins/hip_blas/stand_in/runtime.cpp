// A stand-in for libamdhip64. Its device memory is the host's, but each copy is checked against what was allocated.
// STAND_IN_TARGET names its GPU's target. It compiles and launches no kernel.
#pragma GCC visibility push(default)
#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>
#include <hip/hiprtc.h>
#pragma GCC visibility pop

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>

#include "runtime.hpp"

struct ihipEvent_t {
  std::chrono::steady_clock::time_point time;
};

namespace {

std::map<uintptr_t, size_t> allocations;  // their bytes, by address
bool is_lost = false;

bool is_on_its_side(const void* address, size_t bytes, bool is_device) {
  return bytes == 0 || (is_device ? is_device_memory(address, bytes) : !is_device_memory(address, 1));
}

}  // namespace

bool is_device_memory(const void* address, size_t bytes) {
  const auto start = reinterpret_cast<uintptr_t>(address);
  auto found = allocations.upper_bound(start);
  if (found == allocations.begin()) return false;
  --found;
  return start + bytes <= found->first + found->second;
}

void touch_device_memory(char* address, bool writes) {
  if (!is_device_memory(address, 1)) {
    if (std::getenv("STAND_IN_ABORTS") != nullptr) std::abort();
    is_lost = true;
  } else if (writes) {
    *address = 1;
  }
}

void note_device_memory(const void* address, size_t bytes) {
  allocations[reinterpret_cast<uintptr_t>(address)] = bytes;
}
bool forget_device_memory(const void* address) { return allocations.erase(reinterpret_cast<uintptr_t>(address)) == 1; }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): HIP's headers rename them between releases
hipError_t hipMalloc(void** address, size_t bytes) {
  *address = bytes > 0 ? std::memset(new char[bytes], 0xFF, bytes) : nullptr;
  if (bytes > 0) note_device_memory(*address, bytes);
  return hipSuccess;
}

hipError_t hipFree(void* address) {
  if (address != nullptr && !forget_device_memory(address)) return hipErrorInvalidValue;
  delete[] static_cast<char*>(address);
  return hipSuccess;
}

hipError_t hipMemcpy(void* to, const void* from, size_t bytes, hipMemcpyKind kind) {
  if (is_lost) return hipErrorIllegalAddress;
  if (!is_on_its_side(to, bytes, kind != hipMemcpyDeviceToHost) ||
      !is_on_its_side(from, bytes, kind != hipMemcpyHostToDevice))
    return hipErrorInvalidValue;
  if (bytes > 0) std::memcpy(to, from, bytes);
  return hipSuccess;
}

hipError_t hipMemcpyAsync(void* to, const void* from, size_t bytes, hipMemcpyKind kind, hipStream_t /*stream*/) {
  return hipMemcpy(to, from, bytes, kind);
}

hipError_t hipMemsetAsync(void* to, int value, size_t bytes, hipStream_t /*stream*/) {
  if (!is_device_memory(to, bytes)) return hipErrorInvalidValue;
  std::memset(to, value, bytes);
  return hipSuccess;
}

hipError_t hipMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                            hipMemcpyKind kind, hipStream_t /*stream*/) {
  hipError_t status = width > to_pitch || width > from_pitch ? hipErrorInvalidPitchValue : hipSuccess;
  for (size_t i = 0; i < height && status == hipSuccess; ++i)
    status =
        hipMemcpy(static_cast<char*>(to) + i * to_pitch, static_cast<const char*>(from) + i * from_pitch, width, kind);
  return status;
}

hipError_t hipHostMalloc(void** address, size_t bytes, unsigned /*flags*/) {
  *address = new std::byte[bytes];
  return hipSuccess;
}

hipError_t hipHostFree(void* address) {
  delete[] static_cast<std::byte*>(address);
  return hipSuccess;
}

hipError_t hipStreamSynchronize(hipStream_t /*stream*/) { return hipDeviceSynchronize(); }
hipError_t hipHostRegister(void*, size_t, unsigned) { return hipSuccess; }
hipError_t hipHostUnregister(void*) { return hipSuccess; }

hipError_t hipRuntimeGetVersion(int* version) {
  *version = HIP_VERSION;
  return hipSuccess;
}

hipError_t hipGetDeviceCount(int* count) {
  *count = 1;
  return hipSuccess;
}

hipError_t hipGetDevice(int* index) {
  *index = 0;
  return hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int /*index*/) {
  *properties = {};
  const char* target = std::getenv("STAND_IN_TARGET");
  std::snprintf(properties->name, sizeof properties->name, "Stand-in GPU");
  std::snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "%s:sramecc+:xnack-",
                target != nullptr ? target : "gfx942");
  properties->maxThreadsPerBlock = 1024;
  properties->sharedMemPerBlock = 65536;
  return hipSuccess;
}

hipError_t hipSetDevice(int index) { return index == 0 ? hipSuccess : hipErrorInvalidDevice; }
hipError_t hipDeviceSynchronize() { return is_lost ? hipErrorIllegalAddress : hipSuccess; }
hipError_t hipGetLastError() { return hipSuccess; }
const char* hipGetErrorName(hipError_t) { return "the stand-in refuses the call"; }
const char* hipGetErrorString(hipError_t error) { return hipGetErrorName(error); }

hipError_t hipEventCreate(hipEvent_t* event) {
  *event = new ihipEvent_t;
  return hipSuccess;
}

hipError_t hipEventDestroy(hipEvent_t event) {
  delete event;
  return hipSuccess;
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t /*stream*/) {
  event->time = std::chrono::steady_clock::now();
  return hipSuccess;
}

hipError_t hipEventSynchronize(hipEvent_t) { return hipSuccess; }

hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
  *milliseconds = std::chrono::duration<float, std::milli>(stop->time - start->time).count();
  return hipSuccess;
}

hipError_t hipModuleLoadData(hipModule_t*, const void*) { return hipErrorNotSupported; }
hipError_t hipModuleUnload(hipModule_t) { return hipErrorNotSupported; }
hipError_t hipModuleGetFunction(hipFunction_t*, hipModule_t, const char*) { return hipErrorNotSupported; }
hipError_t hipModuleLaunchKernel(hipFunction_t, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                                 hipStream_t, void**, void**) {
  return hipErrorNotSupported;
}

// Since HIP 5.3, hipRTC is a library of its own, and the real one serves.
#if HIP_VERSION < 50300000
hiprtcResult hiprtcVersion(int* major, int* minor) {
  *major = 9;
  *minor = 0;
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcCreateProgram(hiprtcProgram*, const char*, const char*, int, const char**, const char**) {
  return HIPRTC_ERROR_INTERNAL_ERROR;
}
hiprtcResult hiprtcAddNameExpression(hiprtcProgram, const char*) { return HIPRTC_ERROR_INVALID_PROGRAM; }
hiprtcResult hiprtcGetLoweredName(hiprtcProgram, const char*, const char**) { return HIPRTC_ERROR_INVALID_PROGRAM; }
hiprtcResult hiprtcCompileProgram(hiprtcProgram, int, const char**) { return HIPRTC_ERROR_INVALID_PROGRAM; }
hiprtcResult hiprtcDestroyProgram(hiprtcProgram*) { return HIPRTC_ERROR_INVALID_PROGRAM; }
hiprtcResult hiprtcGetCode(hiprtcProgram, char*) { return HIPRTC_ERROR_INVALID_PROGRAM; }
hiprtcResult hiprtcGetCodeSize(hiprtcProgram, size_t*) { return HIPRTC_ERROR_INVALID_PROGRAM; }
hiprtcResult hiprtcGetProgramLog(hiprtcProgram, char*) { return HIPRTC_ERROR_INVALID_PROGRAM; }
hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram, size_t*) { return HIPRTC_ERROR_INVALID_PROGRAM; }
const char* hiprtcGetErrorString(hiprtcResult) { return "the stand-in compiles no kernel"; }
#endif
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// The stand-in runtime's calls for mapping memory. STAND_IN_MAPS=no makes them unsupported. STAND_IN_GIB is
// the size of its memory, and each block of 1 GiB or more is noted in the file that STAND_IN_BLOCKS names.
#pragma GCC visibility push(default)
#include <hip/hip_runtime_api.h>
#pragma GCC visibility pop

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "runtime.hpp"

struct ihipMemGenericAllocationHandle {
  int file;
  size_t bytes;
};

namespace {

constexpr size_t granule = size_t{2} << 20U;
constexpr int unused_space = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

size_t used_bytes = 0;

size_t device_bytes() {
  const char* gibibytes = std::getenv("STAND_IN_GIB");
  return (gibibytes != nullptr ? std::strtoul(gibibytes, nullptr, 10) : 256) << 30U;
}

hipError_t success_if(bool holds) { return holds ? hipSuccess : hipErrorInvalidValue; }

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): HIP's headers rename them between releases
hipError_t hipMemGetAllocationGranularity(size_t* bytes, const hipMemAllocationProp*,
                                          hipMemAllocationGranularity_flags) {
  *bytes = granule;
  return std::getenv("STAND_IN_MAPS") != nullptr ? hipErrorNotSupported : hipSuccess;
}

hipError_t hipMemGetInfo(size_t* unused, size_t* total) {
  *total = device_bytes();
  *unused = *total - used_bytes;
  return hipSuccess;
}

hipError_t hipMemAddressReserve(void** address, size_t bytes, size_t, void*, unsigned long long) {
  *address = mmap(nullptr, bytes, PROT_NONE, unused_space, -1, 0);
  return success_if(*address != MAP_FAILED && bytes % granule == 0);
}

hipError_t hipMemAddressFree(void* address, size_t bytes) { return success_if(munmap(address, bytes) == 0); }

hipError_t hipMemCreate(hipMemGenericAllocationHandle_t* handle, size_t bytes, const hipMemAllocationProp* properties,
                        unsigned long long) {
  if (used_bytes + bytes > device_bytes()) return hipErrorOutOfMemory;
  used_bytes += bytes;
  if (const char* path = std::getenv("STAND_IN_BLOCKS"); path != nullptr && bytes >> 30U > 0)
    std::ofstream(path, std::ios::app) << (bytes >> 30U) << ' ';
  *handle = new ihipMemGenericAllocationHandle{memfd_create("device", MFD_CLOEXEC), bytes};
  return success_if(ftruncate((*handle)->file, static_cast<off_t>(bytes)) == 0 && bytes % granule == 0 &&
                    properties->type == hipMemAllocationTypePinned &&
                    properties->location.type == hipMemLocationTypeDevice);
}

hipError_t hipMemRelease(hipMemGenericAllocationHandle_t handle) {
  used_bytes -= handle->bytes;
  close(handle->file);
  delete handle;
  return hipSuccess;
}

hipError_t hipMemMap(void* address, size_t bytes, size_t offset, hipMemGenericAllocationHandle_t handle,
                     unsigned long long) {
  return success_if(offset == 0 && !is_device_memory(address, 1) &&
                    mmap(address, bytes, PROT_NONE, MAP_SHARED | MAP_FIXED, handle->file, 0) == address);
}

hipError_t hipMemSetAccess(void* address, size_t bytes, const hipMemAccessDesc* access, size_t count) {
  note_device_memory(address, bytes);
  return success_if(count == 1 && access->flags == hipMemAccessFlagsProtReadWrite &&
                    mprotect(address, bytes, PROT_READ | PROT_WRITE) == 0);
}

hipError_t hipMemUnmap(void* address, size_t bytes) {
  return success_if(forget_device_memory(address) &&
                    mmap(address, bytes, PROT_NONE, unused_space | MAP_FIXED, -1, 0) == address);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

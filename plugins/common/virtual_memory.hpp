#pragma once

#include <cstdint>
#include <memory>

#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

// A GPU's calls for mapping memory by hand. They throw Error, and `create` does so with KSWEEP_OUT_OF_MEMORY.
class VirtualMemory : public Interface {
 public:
  using Address = uintptr_t;
  using Block = uint64_t;  // physical memory

  // Every size and address is a multiple of this power of two.
  virtual size_t granularity() = 0;
  // Of the physical memory, by all processes. 0 if the device is lost.
  virtual size_t unused_bytes() noexcept = 0;
  virtual Address reserve(size_t bytes) = 0;
  virtual void unreserve(Address address, size_t bytes) noexcept = 0;
  virtual Block create(size_t bytes) = 0;
  virtual void destroy(Block block) noexcept = 0;
  // Makes the whole block readable and writable there. It may be mapped at several addresses.
  virtual void map(Address address, size_t bytes, Block block) = 0;
  virtual void unmap(Address address, size_t bytes) noexcept = 0;
  virtual void write(Address to, const void* from, size_t bytes) = 0;
  virtual void read(void* to, Address from, size_t bytes) = 0;
};

// Through NVIDIA's driver, which is opened at run time. The device's context must be current. Throws Error.
std::unique_ptr<VirtualMemory> cuda_virtual_memory(int device);

// Whether NVIDIA's compute-sanitizer watches this process. It is loaded at the driver's first call.
bool is_under_compute_sanitizer();

}  // namespace ksweep::plugin

#include "hip_blas/hip_virtual_memory.hpp"

#include <fmt/format.h>

#include <bit>

#include "hip_blas/hip_device.hpp"

namespace ksweep::plugin {

#ifdef __HIP_PLATFORM_NVIDIA__

// HIP's calls are the driver's under other names, and its older headers lack them.
std::unique_ptr<VirtualMemory> hip_virtual_memory(int device) { return cuda_virtual_memory(device); }

#else

namespace {

class AmdVirtualMemory : public VirtualMemory {
 public:
  explicit AmdVirtualMemory(int device) {
    properties_.type = hipMemAllocationTypePinned;
    properties_.location.type = hipMemLocationTypeDevice;
    properties_.location.id = device;
  }

  size_t granularity() override {
    size_t bytes = 0;
    check(hipMemGetAllocationGranularity(&bytes, &properties_, hipMemAllocationGranularityMinimum),
          "hipMemGetAllocationGranularity");
    return bytes;
  }
  size_t unused_bytes() noexcept override {
    size_t unused = 0;
    size_t total = 0;
    return hipMemGetInfo(&unused, &total) == hipSuccess ? unused : 0;
  }
  Address reserve(size_t bytes) override {
    void* address = nullptr;
    check(hipMemAddressReserve(&address, bytes, 0, nullptr, 0), "hipMemAddressReserve");
    return std::bit_cast<Address>(address);
  }
  void unreserve(Address address, size_t bytes) noexcept override {
    static_cast<void>(hipMemAddressFree(pointer(address), bytes));
  }
  Block create(size_t bytes) override {
    Handle handle{};
    const hipError_t status = hipMemCreate(&handle, bytes, &properties_, 0);
    if (status == hipErrorOutOfMemory) {
      static_cast<void>(hipGetLastError());  // or the next call would report it
      throw Error(KSWEEP_OUT_OF_MEMORY, fmt::format("no buffer of {} bytes", bytes));
    }
    check(status, "hipMemCreate");
    return std::bit_cast<Block>(handle);
  }
  void destroy(Block block) noexcept override { static_cast<void>(hipMemRelease(std::bit_cast<Handle>(block))); }
  void map(Address address, size_t bytes, Block block) override {
    check(hipMemMap(pointer(address), bytes, 0, std::bit_cast<Handle>(block), 0), "hipMemMap");
    const hipMemAccessDesc access{properties_.location, hipMemAccessFlagsProtReadWrite};
    check(hipMemSetAccess(pointer(address), bytes, &access, 1), "hipMemSetAccess");
  }
  void unmap(Address address, size_t bytes) noexcept override {
    static_cast<void>(hipMemUnmap(pointer(address), bytes));
  }
  void write(Address to, const void* from, size_t bytes) override {
    check(hipMemcpy(pointer(to), from, bytes, hipMemcpyHostToDevice), "hipMemcpy");
  }
  void read(void* to, Address from, size_t bytes) override {
    check(hipMemcpy(to, pointer(from), bytes, hipMemcpyDeviceToHost), "hipMemcpy");
  }

 private:
  using Handle = hipMemGenericAllocationHandle_t;
  static void* pointer(Address address) { return std::bit_cast<void*>(address); }

  hipMemAllocationProp properties_{};
};

}  // namespace

std::unique_ptr<VirtualMemory> hip_virtual_memory(int device) { return std::make_unique<AmdVirtualMemory>(device); }

#endif

}  // namespace ksweep::plugin

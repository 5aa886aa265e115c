// The driver's types are declared here, so that a plugin can use this without the CUDA toolkit.
#include <fmt/format.h>
#include <link.h>

#include "common/shared_library.hpp"
#include "common/virtual_memory.hpp"

namespace ksweep::plugin {
namespace {

class CudaVirtualMemory : public VirtualMemory {
 public:
  explicit CudaVirtualMemory(int device)
      : properties_{.location = {.id = device}}, access_{.location = {.id = device}} {}

  size_t granularity() override {
    constexpr int least = 0;
    size_t bytes = 0;
    require("cuMemGetAllocationGranularity", &bytes, &properties_, least);
    return bytes;
  }
  size_t unused_bytes() noexcept override {
    size_t unused = 0;
    size_t total = 0;
    return invoke("cuMemGetInfo_v2", &unused, &total) == 0 ? unused : 0;
  }
  Address reserve(size_t bytes) override {
    Address address = 0;
    require("cuMemAddressReserve", &address, bytes, size_t{0}, Address{0}, no_flags);
    return address;
  }
  void unreserve(Address address, size_t bytes) noexcept override { invoke("cuMemAddressFree", address, bytes); }
  Block create(size_t bytes) override {
    Block block = 0;
    require("cuMemCreate", &block, bytes, &properties_, no_flags);
    return block;
  }
  void destroy(Block block) noexcept override { invoke("cuMemRelease", block); }
  void map(Address address, size_t bytes, Block block) override {
    require("cuMemMap", address, bytes, size_t{0}, block, no_flags);
    require("cuMemSetAccess", address, bytes, &access_, size_t{1});
  }
  void unmap(Address address, size_t bytes) noexcept override { invoke("cuMemUnmap", address, bytes); }
  void write(Address to, const void* from, size_t bytes) override { require("cuMemcpyHtoD_v2", to, from, bytes); }
  void read(void* to, Address from, size_t bytes) override { require("cuMemcpyDtoH_v2", to, from, bytes); }

 private:
  static constexpr uint64_t no_flags = 0;
  static constexpr int out_of_memory = 2;
  static constexpr int not_found = 500;

  struct Location {
    int type = 1;  // a device
    int id = 0;
  };
  struct Properties {  // CUmemAllocationProp
    int type = 1;      // pinned
    int handle_types = 0;
    Location location;
    void* windows_data = nullptr;
    uint64_t flags = 0;
  };
  struct AccessRights {  // CUmemAccessDesc
    Location location;
    int flags = 3;  // to read and write
  };

  template <class... Arguments>
  int invoke(const char* name, Arguments... arguments) const {
    auto* function = driver_.any_function<int(Arguments...)>(name);
    return function != nullptr ? function(arguments...) : not_found;
  }
  template <class... Arguments>
  void require(const char* name, Arguments... arguments) const {
    if (const int status = invoke(name, arguments...); status != 0)
      throw Error(status == out_of_memory ? KSWEEP_OUT_OF_MEMORY : KSWEEP_FAILED, fmt::format("{} failed", name),
                  status);
  }

  SharedLibrary driver_{std::nullopt, {"libcuda.so.1"}};
  Properties properties_;
  AccessRights access_;
};

}  // namespace

std::unique_ptr<VirtualMemory> cuda_virtual_memory(int device) { return std::make_unique<CudaVirtualMemory>(device); }

bool is_under_compute_sanitizer() {
  const auto is_sanitizer = [](dl_phdr_info* file, size_t /*size*/, void* /*state*/) {
    return std::string_view(file->dlpi_name).find("/libsanitizer-collection") != std::string_view::npos ? 1 : 0;
  };
  return dl_iterate_phdr(is_sanitizer, nullptr) != 0;
}

}  // namespace ksweep::plugin

#include "hip_blas/hip_device.hpp"

#include <fmt/format.h>

#include "common/provider.hpp"
#include "hip_blas/hip_virtual_memory.hpp"
#include "ksweep/element_type.hpp"

namespace ksweep::plugin {
namespace {

struct Unpin {
  void operator()(void* memory) const { static_cast<void>(hipHostUnregister(memory)); }
};

// A large copy is nearly twice as quick from pinned memory, pinning included. Null if it is small, or cannot be pinned.
std::unique_ptr<void, Unpin> pinned_if_large(const void* memory, size_t bytes) {
  constexpr size_t worth_pinning = size_t{64} << 20U;
  if (bytes < worth_pinning) return nullptr;
  void* address = const_cast<void*>(memory);  // NOLINT(cppcoreguidelines-pro-type-const-cast): pinning writes nothing
  if (hipHostRegister(address, bytes, 0) == hipSuccess) return std::unique_ptr<void, Unpin>(address);
  static_cast<void>(hipGetLastError());  // or the next call would report it
  return nullptr;
}

std::string architecture_of(const hipDeviceProp_t& properties) {
#ifdef __HIP_PLATFORM_NVIDIA__
  return fmt::format("sm_{}{}", properties.major, properties.minor);
#else
  return properties.gcnArchName;
#endif
}

// AMD's driver may give several models one name, or none, so the target is a part of it.
std::string device_name(const hipDeviceProp_t& properties) {
  if (is_nvidia_platform) return properties.name;
  return fmt::format("{} ({})", properties.name[0] != '\0' ? properties.name : "AMD GPU", architecture_of(properties));
}

}  // namespace

void check(hipError_t status, const char* call) {
  if (status == hipSuccess) return;
#ifdef __HIP_PLATFORM_NVIDIA__
  // HIP has no name for some of CUDA's errors, such as a misaligned address.
  if (const cudaError_t own = cudaPeekAtLastError(); status == hipErrorUnknown && own != cudaSuccess)
    throw Error(KSWEEP_FAILED, fmt::format("{} failed: {}", call, cudaGetErrorString(own)), own);
#endif
  throw Error(KSWEEP_FAILED, fmt::format("{} failed: {}", call, hipGetErrorString(status)), status);
}

HipDevice::HipDevice(const Settings& settings) {
  const auto wanted = settings.get("device");
  const bool wants_guards = chosen_word(settings, "guards", {"pages", "canaries"}) != "canaries";
  int count = 0;
  if (const hipError_t status = hipGetDeviceCount(&count); status != hipSuccess || count == 0) {
    throw Error(KSWEEP_UNSUPPORTED, fmt::format("no GPU was found ({})", hipGetErrorName(status)));
  }
  std::vector<std::string> names;
  for (int i = 0; i < count; ++i) {
    hipDeviceProp_t properties{};
    check(hipGetDeviceProperties(&properties, i), "hipGetDeviceProperties");
    names.push_back(device_name(properties));
  }
  const size_t index = wanted ? choose_device(names, *wanted) : ksweep_default_device(names.size());
  name_ = names[index];
  check(hipSetDevice(static_cast<int>(index)), "hipSetDevice");
  check(hipGetDeviceProperties(&properties_, static_cast<int>(index)), "hipGetDeviceProperties");
  timer_start_ = make_event();
  timer_stop_ = make_event();
  if (wants_guards) set_up_guards(static_cast<int>(index));
}

void HipDevice::set_up_guards(int index) {
  if (is_under_compute_sanitizer()) {
    guarding_ = KSWEEP_GUARDING_EXACT;
    return;
  }
  try {
    guarded_ = std::make_unique<GuardedMemory>(hip_virtual_memory(index));
    guarding_ = KSWEEP_GUARDING_MAPPED;
  } catch (const Error& error) {
    static_cast<void>(hipGetLastError());  // or the next call would report it
    why_unguarded_ = error.what();
  }
}

std::string HipDevice::architecture() const { return architecture_of(properties_); }

HipDevice::Event HipDevice::make_event() {
  hipEvent_t event = nullptr;
  check(hipEventCreate(&event), "hipEventCreate");
  return Event(event);
}

std::byte* HipDevice::address_of(const ksweep_operand& operand) {
  return reinterpret_cast<std::byte*>(operand.buffer) + operand.buffer_byte_offset +
         operand.offset * element_size(operand.type);
}

ksweep_buffer* HipDevice::allocate(size_t bytes) {
  void* address = nullptr;
  const hipError_t status = hipMalloc(&address, bytes);
  if (status == hipErrorOutOfMemory) {
    static_cast<void>(hipGetLastError());  // or the next call would report it
    throw Error(KSWEEP_OUT_OF_MEMORY, fmt::format("no buffer of {} bytes", bytes));
  }
  check(status, "hipMalloc");
  return static_cast<ksweep_buffer*>(address);
}

void HipDevice::release(ksweep_buffer* buffer) noexcept {
  if (!guarded_ || !guarded_->release(buffer)) static_cast<void>(hipFree(buffer));
}

void HipDevice::upload(ksweep_buffer* to, const void* from, size_t bytes) {
  const auto pin = pinned_if_large(from, bytes);
  check(hipMemcpy(to, from, bytes, hipMemcpyHostToDevice), "hipMemcpy");
}

void HipDevice::download(void* to, ksweep_buffer* from, size_t bytes) {
  const auto pin = pinned_if_large(to, bytes);
  check(hipMemcpy(to, from, bytes, hipMemcpyDeviceToHost), "hipMemcpy");
}

void HipDevice::upload_at(ksweep_buffer* to, size_t offset, const void* from, size_t bytes) {
  check(hipMemcpy(reinterpret_cast<std::byte*>(to) + offset, from, bytes, hipMemcpyHostToDevice), "hipMemcpy");
}

void HipDevice::download_at(void* to, ksweep_buffer* from, size_t offset, size_t bytes) {
  check(hipMemcpy(to, reinterpret_cast<std::byte*>(from) + offset, bytes, hipMemcpyDeviceToHost), "hipMemcpy");
}

void HipDevice::start_timer() { check(hipEventRecord(timer_start_.get(), nullptr), "hipEventRecord"); }

double HipDevice::stop_timer() {
  check(hipEventRecord(timer_stop_.get(), nullptr), "hipEventRecord");
  check(hipEventSynchronize(timer_stop_.get()), "hipEventSynchronize");
  float milliseconds = 0;
  check(hipEventElapsedTime(&milliseconds, timer_start_.get(), timer_stop_.get()), "hipEventElapsedTime");
  return milliseconds / 1e3;
}

void DeviceTable::assign(const std::vector<int64_t>& values) {
  is_empty_ = values.empty();
  const size_t bytes = values.size() * sizeof(int64_t);
  if (bytes > capacity_) {
    void* memory = nullptr;
    check(hipMalloc(&memory, 2 * bytes), "hipMalloc");
    memory_.reset(static_cast<int64_t*>(memory));
    capacity_ = 2 * bytes;
  }
  if (!is_empty_) check(hipMemcpy(memory_.get(), values.data(), bytes, hipMemcpyHostToDevice), "hipMemcpy");
}

}  // namespace ksweep::plugin

#include "hip_blas/hip_staging.hpp"

#include <cstring>
#include <utility>

namespace ksweep::plugin {
namespace {

constexpr size_t staging_bytes = size_t{4} << 20U;
constexpr size_t largest_staged = size_t{1} << 20U;

}  // namespace

std::byte* HipStaging::room_for(size_t bytes) {
  if (!memory_) {
    void* memory = nullptr;
    check(hipHostMalloc(&memory, staging_bytes, 0), "hipHostMalloc");
    memory_.reset(static_cast<std::byte*>(memory));
  }
  if (used_ + bytes > staging_bytes) finish();
  constexpr size_t alignment = 256;
  return memory_.get() + std::exchange(used_, used_ + (bytes + alignment - 1) / alignment * alignment);
}

void HipStaging::upload(ksweep_buffer* to, const void* from, size_t bytes) {
  downloads_.clear();  // those of a case that broke off
  if (bytes > largest_staged) return device_->upload(to, from, bytes);
  std::byte* staged = room_for(bytes);
  std::memcpy(staged, from, bytes);
  check(hipMemcpyAsync(to, staged, bytes, hipMemcpyHostToDevice, nullptr), "hipMemcpy");
}

void HipStaging::download(void* to, ksweep_buffer* from, size_t bytes) {
  if (bytes > largest_staged) return device_->download(to, from, bytes);
  std::byte* staged = room_for(bytes);
  check(hipMemcpyAsync(staged, from, bytes, hipMemcpyDeviceToHost, nullptr), "hipMemcpy");
  downloads_.push_back({to, staged, bytes});
}

void HipStaging::finish() {
  const hipError_t status = hipStreamSynchronize(nullptr);
  if (status == hipSuccess) {
    for (const Download& download : downloads_) std::memcpy(download.to, download.staged, download.bytes);
  }
  downloads_.clear();
  used_ = 0;
  check(status, "hipMemcpy");
}

}  // namespace ksweep::plugin

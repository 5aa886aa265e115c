// Operands are not PyTorch's own, since its allocator cuts them out of large blocks, in which a stray access goes
// unnoticed. They come from NVIDIA's driver, in the context that PyTorch uses too.
#include "python/cuda_backend.hpp"

#include <fmt/format.h>

#include "common/guarded_memory.hpp"
#include "common/shared_library.hpp"
#include "python/python_backend.hpp"

namespace ksweep::plugin::python {
namespace {

class CudaBackend : public PythonBackend, public DeviceMemory, public DeviceGuards, public DeviceTimer {
 public:
  CudaBackend(const Object& module, int index)
      : PythonBackend(module, module["use_gpu"](Object::of(int64_t{index})).text(), index) {
    int device = 0;
    void* context = nullptr;
    require("cuDeviceGet", &device, index);
    require("cuDevicePrimaryCtxRetain", &context, device);
    require("cuCtxSetCurrent", context);
    require("cuEventCreate", &started_, 0U);
    require("cuEventCreate", &stopped_, 0U);
    if (!is_under_compute_sanitizer()) guarded_.emplace(cuda_virtual_memory(index));
  }

  // The function may use any stream, so the whole context is waited for, both before it and after.
  void run(const Call& call) override {
    await_uploads();
    PythonBackend::run(call);
  }
  void wait() override {
    synchronise();
    PythonBackend::wait();
    synchronise();
  }

  void start_timer() override {
    await_uploads();
    require("cuEventRecord", started_, default_stream);
  }
  double stop_timer() override {
    synchronise();
    require("cuEventRecord", stopped_, default_stream);
    require("cuEventSynchronize", stopped_);
    float milliseconds = 0;
    require("cuEventElapsedTime", &milliseconds, started_, stopped_);
    return milliseconds / 1e3;
  }

  ksweep_buffer* allocate(size_t bytes) override {
    ksweep_buffer* buffer = nullptr;
    require("cuMemAlloc_v2", &buffer, std::max<size_t>(1, bytes));
    return buffer;
  }
  void release(ksweep_buffer* buffer) noexcept override {
    if (!guarded_ || !guarded_->release(buffer)) invoke("cuMemFree_v2", buffer);
  }
  void upload(ksweep_buffer* to, const void* from, size_t bytes) override { upload_at(to, 0, from, bytes); }
  void download(void* to, ksweep_buffer* from, size_t bytes) override { download_at(to, from, 0, bytes); }

  ksweep_guarding guarding() override { return guarded_ ? KSWEEP_GUARDING_MAPPED : KSWEEP_GUARDING_EXACT; }
  ksweep_buffer* allocate_guarded(size_t bytes, ksweep_side side) override { return guarded_->allocate(bytes, side); }
  size_t open_guard(ksweep_buffer* buffer, ksweep_side side, ksweep_opening opening) override {
    is_uploading_ = true;
    return guarded_->open_guard(buffer, side, opening);
  }
  void upload_at(ksweep_buffer* to, size_t offset, const void* from, size_t bytes) override {
    is_uploading_ = true;
    require("cuMemcpyHtoD_v2", reinterpret_cast<std::byte*>(to) + offset, from, bytes);
  }
  void download_at(void* to, ksweep_buffer* from, size_t offset, size_t bytes) override {
    require("cuMemcpyDtoH_v2", to, reinterpret_cast<std::byte*>(from) + offset, bytes);
  }

 private:
  static constexpr void* default_stream = nullptr;

  template <class... Arguments>
  int invoke(const char* name, Arguments... arguments) const {
    constexpr int not_found = 500;
    auto* function = driver_.any_function<int(Arguments...)>(name);
    return function != nullptr ? function(arguments...) : not_found;
  }
  template <class... Arguments>
  void require(const char* name, Arguments... arguments) const {
    constexpr int out_of_memory = 2;
    const int status = invoke(name, arguments...);
    if (status == 0) return;
    const char* text = nullptr;
    invoke("cuGetErrorString", status, &text);
    throw Error(status == out_of_memory ? KSWEEP_OUT_OF_MEMORY : KSWEEP_FAILED,
                fmt::format("{} failed: {}", name, text != nullptr ? text : "an unknown error"), status);
  }

  void synchronise() const { require("cuCtxSynchronize"); }
  // A copy from pageable memory returns before it has arrived.
  void await_uploads() {
    if (std::exchange(is_uploading_, false)) synchronise();
  }

  SharedLibrary driver_{std::nullopt, {"libcuda.so.1"}};
  std::optional<GuardedMemory> guarded_;
  void* started_ = nullptr;
  void* stopped_ = nullptr;
  bool is_uploading_ = false;
};

}  // namespace

std::unique_ptr<Backend> open_cuda_backend(const Object& module) {
  const int64_t count = module["gpu_count"]().integer();
  const auto named = module["device_index"].text();
  const size_t index = named.empty() ? ksweep_default_device(count) : std::strtoul(named.c_str(), nullptr, 10);
  if (std::cmp_greater_equal(index, count))
    throw Error(KSWEEP_INVALID, fmt::format("there is no GPU {}; PyTorch finds {}", named, count));
  return std::make_unique<CudaBackend>(module, static_cast<int>(index));
}

}  // namespace ksweep::plugin::python

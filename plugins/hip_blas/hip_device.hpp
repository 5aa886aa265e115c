#pragma once

#include "common/guarded_memory.hpp"
#include "hip_blas/hip_runtime.hpp"
#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

// Throws Error unless the status is hipSuccess.
void check(hipError_t status, const char* call);

// Everything runs on the default stream. A ksweep_buffer* is a device address.
class HipDevice : public DeviceMemory, public DeviceGuards, public DeviceTimer {
 public:
  explicit HipDevice(const Settings& settings);

  const std::string& name() const { return name_; }
  // As the compiler takes it: "gfx942:sramecc+:xnack-", "sm_90".
  std::string architecture() const;
  const hipDeviceProp_t& properties() const { return properties_; }
  // Why it has no guard pages, unless the user or a sanitizer has turned them off.
  const std::string& why_unguarded() const { return why_unguarded_; }
  // The pointer that BLAS takes.
  static std::byte* address_of(const ksweep_operand& operand);

  ksweep_buffer* allocate(size_t bytes) override;
  void release(ksweep_buffer* buffer) noexcept override;
  void upload(ksweep_buffer* to, const void* from, size_t bytes) override;
  void download(void* to, ksweep_buffer* from, size_t bytes) override;
  ksweep_guarding guarding() override { return guarding_; }
  ksweep_buffer* allocate_guarded(size_t bytes, ksweep_side side) override { return guarded_->allocate(bytes, side); }
  size_t open_guard(ksweep_buffer* buffer, ksweep_side side, ksweep_opening opening) override {
    return guarded_->open_guard(buffer, side, opening);
  }
  void upload_at(ksweep_buffer* to, size_t offset, const void* from, size_t bytes) override;
  void download_at(void* to, ksweep_buffer* from, size_t offset, size_t bytes) override;
  void start_timer() override;
  double stop_timer() override;

 private:
  struct DestroyEvent {
    void operator()(hipEvent_t event) const { static_cast<void>(hipEventDestroy(event)); }
  };
  using Event = std::unique_ptr<std::remove_pointer_t<hipEvent_t>, DestroyEvent>;
  static Event make_event();
  void set_up_guards(int index);

  std::string name_;
  hipDeviceProp_t properties_{};
  Event timer_start_;
  Event timer_stop_;
  ksweep_guarding guarding_ = KSWEEP_GUARDING_NONE;
  std::unique_ptr<GuardedMemory> guarded_;
  std::string why_unguarded_;
};

// Integers in device memory, which is reused.
class DeviceTable {
 public:
  void assign(const std::vector<int64_t>& values);
  // Null if there are no values.
  const int64_t* address() const { return is_empty_ ? nullptr : memory_.get(); }

 private:
  struct Free {
    void operator()(int64_t* memory) const { static_cast<void>(hipFree(memory)); }
  };

  std::unique_ptr<int64_t, Free> memory_;
  size_t capacity_ = 0;
  bool is_empty_ = true;
};

}  // namespace ksweep::plugin

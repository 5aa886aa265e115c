#pragma once

#include "hip_blas/hip_device.hpp"
#include "ksweep/staged_copies.h"

namespace ksweep::plugin {

// Small copies on the default stream, through pinned memory. Larger ones are left to the device's blocking calls.
class HipStaging {
 public:
  explicit HipStaging(HipDevice& device) : device_(&device) {}

  void upload(ksweep_buffer* to, const void* from, size_t bytes);
  void download(void* to, ksweep_buffer* from, size_t bytes);
  void finish();

 private:
  struct Download {
    void* to;
    const std::byte* staged;
    size_t bytes;
  };
  struct FreePinned {
    void operator()(std::byte* memory) const { static_cast<void>(hipHostFree(memory)); }
  };

  std::byte* room_for(size_t bytes);

  HipDevice* device_;
  std::unique_ptr<std::byte, FreePinned> memory_;
  size_t used_ = 0;  // by copies that may not have ended
  std::vector<Download> downloads_;
};

// Gives a backend that is a HipDevice the extension of staged_copies.h.
template <class Base>
class WithStaging : public Base {
 public:
  using Base::Base;

  const void* extension(std::string_view name) override {
    return name == KSWEEP_STAGED_COPIES ? &staging_abi_ : Base::extension(name);
  }

 private:
  static HipStaging& staging_of(void* state) { return static_cast<WithStaging&>(backend_of(state)).staging_; }

  HipStaging staging_{*this};
  ksweep_staged_copies staging_abi_{
      KSWEEP_STAGED_COPIES_SIZE,
      [](void* state, ksweep_buffer* to, const void* from, size_t bytes, ksweep_error* error) {
        return guarded(error, [&] { staging_of(state).upload(to, from, bytes); });
      },
      [](void* state, void* to, ksweep_buffer* from, size_t bytes, ksweep_error* error) {
        return guarded(error, [&] { staging_of(state).download(to, from, bytes); });
      },
      [](void* state, ksweep_error* error) { return guarded(error, [&] { staging_of(state).finish(); }); }};
};

}  // namespace ksweep::plugin

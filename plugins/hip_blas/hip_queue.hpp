#pragma once

#include "hip_blas/clock_monitor.hpp"
#include "hip_blas/hip_device.hpp"

namespace ksweep::plugin {

// The default stream, as WithQueue needs it.
class HipQueue {
 public:
  explicit HipQueue(const HipDevice& device) : device_(&device) {}

  static bool is_offered() { return true; }
  static void copy(ksweep_buffer* to, ksweep_buffer* from, size_t bytes);
  static void clear(ksweep_buffer* buffer, size_t bytes);
  void mark(size_t number);
  double read(std::span<double> seconds);

 private:
  struct DestroyMark {
    void operator()(hipEvent_t event) const { static_cast<void>(hipEventDestroy(event)); }
  };

  const HipDevice* device_;
  std::vector<std::unique_ptr<std::remove_pointer_t<hipEvent_t>, DestroyMark>> marks_;
  std::optional<ClockMonitor> monitor_;  // it is slow to open, so only a timed run does that
};

}  // namespace ksweep::plugin

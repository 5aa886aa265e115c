#include "hip_blas/hip_queue.hpp"

namespace ksweep::plugin {

void HipQueue::copy(ksweep_buffer* to, ksweep_buffer* from, size_t bytes) {
  check(hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToDevice, nullptr), "hipMemcpyAsync");
}

void HipQueue::clear(ksweep_buffer* buffer, size_t bytes) {
  check(hipMemsetAsync(buffer, 0, bytes, nullptr), "hipMemsetAsync");
}

void HipQueue::mark(size_t number) {
  if (!monitor_) monitor_.emplace(device_->properties());
  while (marks_.size() <= number) {
    hipEvent_t event = nullptr;
    check(hipEventCreate(&event), "hipEventCreate");
    marks_.emplace_back(event);
  }
  check(hipEventRecord(marks_[number].get(), nullptr), "hipEventRecord");
}

double HipQueue::read(std::span<double> seconds) {
  const double clock_share = monitor_ ? monitor_->clock_share() : 1;  // while the device is still at work
  check(hipEventSynchronize(marks_.at(seconds.size() - 1).get()), "hipEventSynchronize");
  // A float holds the time between two neighbours more exactly than that since the first mark.
  seconds[0] = 0;
  for (size_t i = 1; i < seconds.size(); ++i) {
    float milliseconds = 0;
    check(hipEventElapsedTime(&milliseconds, marks_[i - 1].get(), marks_[i].get()), "hipEventElapsedTime");
    seconds[i] = seconds[i - 1] + milliseconds / 1e3;
  }
  return clock_share;
}

}  // namespace ksweep::plugin

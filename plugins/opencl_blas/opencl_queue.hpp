#pragma once

#include "opencl_blas/opencl_device.hpp"

namespace ksweep::plugin {

// The queue of the calls under test, as WithQueue needs it.
class OpenClQueue {
 public:
  explicit OpenClQueue(const OpenClDevice& device) : device_(&device) {}

  // On a CPU, queueing would take cores from the work that is queued.
  bool is_offered() const;
  void copy(ksweep_buffer* to, ksweep_buffer* from, size_t bytes);
  void clear(ksweep_buffer* buffer, size_t bytes);
  void mark(size_t number);
  double read(std::span<double> seconds);

 private:
  const OpenClDevice* device_;
  std::vector<cl::Event> marks_;
};

}  // namespace ksweep::plugin

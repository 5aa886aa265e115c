#include "opencl_blas/opencl_queue.hpp"

namespace ksweep::plugin {

bool OpenClQueue::is_offered() const { return (device_->device().getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0; }

void OpenClQueue::copy(ksweep_buffer* to, ksweep_buffer* from, size_t bytes) {
  check(device_->queue().enqueueCopyBuffer(from->memory, to->memory, 0, 0, bytes), "clEnqueueCopyBuffer");
}

void OpenClQueue::clear(ksweep_buffer* buffer, size_t bytes) {
  check(device_->queue().enqueueFillBuffer(buffer->memory, cl_uchar{0}, 0, bytes), "clEnqueueFillBuffer");
}

void OpenClQueue::mark(size_t number) {
  marks_.resize(number);
  check(device_->queue().enqueueMarkerWithWaitList(nullptr, &marks_.emplace_back()), "clEnqueueMarker");
}

// OpenCL has no way to ask for the clock's present speed.
double OpenClQueue::read(std::span<double> seconds) {
  check(marks_.at(seconds.size() - 1).wait(), "clWaitForEvents");
  const auto nanoseconds_at = [&](size_t i) { return marks_[i].getProfilingInfo<CL_PROFILING_COMMAND_END>(); };
  const cl_ulong first = nanoseconds_at(0);
  for (size_t i = 0; i < seconds.size(); ++i) seconds[i] = static_cast<double>(nanoseconds_at(i) - first) / 1e9;
  return 1;
}

}  // namespace ksweep::plugin

#pragma once

#include <CL/opencl.hpp>

#include "ksweep/plugin.hpp"

// The ABI leaves this to the plugin.
struct ksweep_buffer {
  cl::Buffer memory;
  size_t bytes;
};

namespace ksweep::plugin {

// Throws Error unless the status is CL_SUCCESS.
void check(cl_int status, const char* call);

class OpenClDevice : public DeviceMemory, public DeviceGuards, public DeviceTimer {
 public:
  // Without a choice, the first GPU, or else the first device.
  explicit OpenClDevice(const Settings& settings);

  std::string name() const;
  const cl::Device& device() const { return device_; }
  const cl::Context& context() const { return context_; }
  // For the calls under test. Copies use another queue, so that an event that is signalled too early shows.
  const cl::CommandQueue& queue() const { return queue_; }
  bool has_double_precision() const;
  bool has_half_precision() const;
  bool has_half_subnormals() const;
  bool has_single_subnormals() const;
  // A buffer that is just the operand's, so that a library sees its true size and offset.
  static cl::Buffer view_of(const ksweep_operand& operand);

  ksweep_buffer* allocate(size_t bytes) override;
  void release(ksweep_buffer* buffer) noexcept override;
  void upload(ksweep_buffer* to, const void* from, size_t bytes) override;
  void download(void* to, ksweep_buffer* from, size_t bytes) override;
  ksweep_guarding guarding() override { return guarding_; }
  ksweep_buffer* share(void* memory, size_t bytes) override;
  void start_timer() override;
  double stop_timer() override;

 private:
  bool works_in_place();

  cl::Device device_;
  cl::Context context_;
  cl::CommandQueue queue_;
  cl::CommandQueue copy_queue_;
  cl::Event timer_start_;
  ksweep_guarding guarding_ = KSWEEP_GUARDING_NONE;
};

}  // namespace ksweep::plugin

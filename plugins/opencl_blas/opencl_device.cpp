#include "opencl_blas/opencl_device.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/provider.hpp"
#include "ksweep/element_type.hpp"

namespace ksweep::plugin {
namespace {

std::string name_of(const cl::Device& device) {
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  return fmt::format("{} ({})", device.getInfo<CL_DEVICE_NAME>().c_str(), platform.getInfo<CL_PLATFORM_NAME>().c_str());
}

cl::Device find_device(const std::optional<std::string>& wanted) {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> devices;
  for (const auto& platform : platforms) {
    std::vector<cl::Device> own;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &own);
    devices.insert(devices.end(), own.begin(), own.end());
  }
  if (devices.empty())
    throw Error(KSWEEP_UNSUPPORTED, "there is no OpenCL device; pocl-opencl-icd gives one on the CPU");
  if (wanted) {
    std::vector<std::string> names;
    for (const auto& device : devices) {
      const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
      names.push_back(
          fmt::format("{}, {}", name_of(device), platform.getInfo<CL_PLATFORM_VERSION>().substr(0, 24).c_str()));
    }
    return devices[choose_device(names, *wanted)];
  }
  // One GPU may be on several platforms, so ranks choose within the first's.
  const auto is_gpu = [](const cl::Device& device) {
    return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0;
  };
  if (std::ranges::any_of(devices, is_gpu)) std::erase_if(devices, std::not_fn(is_gpu));
  const auto platform = devices[0].getInfo<CL_DEVICE_PLATFORM>();
  std::erase_if(devices, [&](const cl::Device& device) { return device.getInfo<CL_DEVICE_PLATFORM>() != platform; });
  return devices[ksweep_default_device(devices.size())];
}

}  // namespace

void check(cl_int status, const char* call) {
  if (status != CL_SUCCESS) throw Error(KSWEEP_FAILED, fmt::format("{} failed", call), status);
}

OpenClDevice::OpenClDevice(const Settings& settings) : device_(find_device(settings.get("device"))) {
  cl_int status = CL_SUCCESS;
  context_ = cl::Context(device_, nullptr, nullptr, nullptr, &status);
  check(status, "clCreateContext");
  queue_ = cl::CommandQueue(context_, device_, CL_QUEUE_PROFILING_ENABLE, &status);
  check(status, "clCreateCommandQueue");
  copy_queue_ = cl::CommandQueue(context_, device_, 0, &status);
  check(status, "clCreateCommandQueue");
  if (chosen_word(settings, "guards", {"pages", "canaries"}) == "canaries") return;
  if (name().find("Oclgrind") != std::string::npos) {
    guarding_ = KSWEEP_GUARDING_EXACT;
  } else if (works_in_place()) {
    guarding_ = KSWEEP_GUARDING_SHARED;
  }
}

// Only a CPU's faults reach this process. A driver may still work on a copy, above all of memory that is not aligned.
bool OpenClDevice::works_in_place() {
  if (device_.getInfo<CL_DEVICE_TYPE>() != CL_DEVICE_TYPE_CPU) return false;
  alignas(16) std::array<cl_uchar, 2> memory{};
  cl_int status = CL_SUCCESS;
  const cl::Buffer buffer(context_, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, size_t{1}, &memory[1], &status);
  return status == CL_SUCCESS && queue_.enqueueFillBuffer(buffer, cl_uchar{1}, 0, 1) == CL_SUCCESS &&
         queue_.finish() == CL_SUCCESS && memory[1] == 1;
}

std::string OpenClDevice::name() const { return name_of(device_); }
bool OpenClDevice::has_double_precision() const { return device_.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0; }
bool OpenClDevice::has_half_precision() const {
  return device_.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_fp16") != std::string::npos;
}

bool OpenClDevice::has_half_subnormals() const {
  return (device_.getInfo<CL_DEVICE_HALF_FP_CONFIG>() & CL_FP_DENORM) != 0;
}

bool OpenClDevice::has_single_subnormals() const {
  return (device_.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_DENORM) != 0;
}

cl::Buffer OpenClDevice::view_of(const ksweep_operand& operand) {
  // OpenCL has no empty buffers.
  const cl_buffer_region region{operand.buffer_byte_offset,
                                std::max<size_t>(1, operand.buffer_elements) * element_size(operand.type)};
  if (region.origin == 0 && region.size == operand.buffer->bytes) return operand.buffer->memory;
  cl_int status = CL_SUCCESS;
  auto view = operand.buffer->memory.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  check(status, "clCreateSubBuffer");
  return view;
}

ksweep_buffer* OpenClDevice::allocate(size_t bytes) {
  cl_int status = CL_SUCCESS;
  auto buffer = std::make_unique<ksweep_buffer>(
      ksweep_buffer{cl::Buffer(context_, CL_MEM_READ_WRITE, bytes, nullptr, &status), bytes});
  // Drivers allocate at the first use.
  const char byte = 0;
  if (status == CL_SUCCESS && guarding_ != KSWEEP_GUARDING_EXACT)
    status = copy_queue_.enqueueWriteBuffer(buffer->memory, CL_TRUE, 0, 1, &byte);
  if (status != CL_SUCCESS) throw Error(KSWEEP_OUT_OF_MEMORY, fmt::format("no buffer of {} bytes", bytes), status);
  return buffer.release();
}

ksweep_buffer* OpenClDevice::share(void* memory, size_t bytes) {
  cl_int status = CL_SUCCESS;
  const cl::Buffer buffer(context_, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, memory, &status);
  if (status != CL_SUCCESS) throw Error(KSWEEP_OUT_OF_MEMORY, fmt::format("no buffer of {} bytes", bytes), status);
  return std::make_unique<ksweep_buffer>(ksweep_buffer{buffer, bytes}).release();
}

void OpenClDevice::release(ksweep_buffer* buffer) noexcept {
  queue_.finish();  // the host may reuse shared memory at once
  std::default_delete<ksweep_buffer>()(buffer);
}

void OpenClDevice::upload(ksweep_buffer* to, const void* from, size_t bytes) {
  check(queue_.finish(), "clFinish");
  check(copy_queue_.enqueueWriteBuffer(to->memory, CL_TRUE, 0, bytes, from), "clEnqueueWriteBuffer");
  check(copy_queue_.finish(), "clFinish");
}

void OpenClDevice::download(void* to, ksweep_buffer* from, size_t bytes) {
  check(copy_queue_.enqueueReadBuffer(from->memory, CL_TRUE, 0, bytes, to), "clEnqueueReadBuffer");
}

void OpenClDevice::start_timer() { check(queue_.enqueueMarkerWithWaitList(nullptr, &timer_start_), "clEnqueueMarker"); }

double OpenClDevice::stop_timer() {
  cl::Event stop;
  check(queue_.enqueueMarkerWithWaitList(nullptr, &stop), "clEnqueueMarker");
  check(stop.wait(), "clWaitForEvents");
  return static_cast<double>(stop.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                             timer_start_.getProfilingInfo<CL_PROFILING_COMMAND_END>()) /
         1e9;
}

}  // namespace ksweep::plugin

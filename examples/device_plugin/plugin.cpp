// A backend for a device with its own memory, queue and clock: saxpy on any OpenCL device.
//
//   c++ -std=c++20 -O2 -shared -fPIC $(pkg-config --cflags ksweep) plugin.cpp -o device.so -lOpenCL
//   ksweep check-plugin ./device.so
//   ksweep run -b ./device.so --function saxpy --N 1000,100000 --time
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <ksweep/plugin.hpp>

// The host only passes these around, so the plugin says what they are.
struct ksweep_buffer {
  cl::Buffer memory;
};

namespace {

using namespace ksweep::plugin;

constexpr const char* source = R"(
  kernel void saxpy(float alpha, global const float* x, long first_x, long incx, global float* y, long first_y, long incy) {
    const long i = get_global_id(0);
    y[first_y + i * incy] += alpha * x[first_x + i * incx];
  })";

// Where a vector's element 0 lies in its allocation, which starts with the host's canaries.
cl_long first_element(const ksweep_operand& vector) {
  return static_cast<cl_long>(vector.buffer_byte_offset / sizeof(float)) + vector.offset + vector.origin;
}

class Device : public Backend, public DeviceMemory, public DeviceTimer {
 public:
  explicit Device(const Settings& /*settings*/) {}

  Description describe() override {
    return {.device = device_.getInfo<CL_DEVICE_NAME>(),
            .library = "a kernel of three lines",
            .functions = {{"saxpy"}},
            .traits = {KSWEEP_TRAIT_COMPILES_ON_FIRST_USE}};
  }

  // The host fills each buffer before a call and reads it back afterwards. These block.
  ksweep_buffer* allocate(size_t bytes) override {
    if (bytes > device_.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>())
      throw Error(KSWEEP_OUT_OF_MEMORY, "too large a buffer");
    return new ksweep_buffer{cl::Buffer(context_, CL_MEM_READ_WRITE, bytes)};
  }
  void release(ksweep_buffer* buffer) noexcept override { delete buffer; }
  void upload(ksweep_buffer* to, const void* from, size_t bytes) override {
    queue_.enqueueWriteBuffer(to->memory, CL_TRUE, 0, bytes, from);
  }
  void download(void* to, ksweep_buffer* from, size_t bytes) override {
    queue_.enqueueReadBuffer(from->memory, CL_TRUE, 0, bytes, to);
  }

  // `run` only queues the work, and `wait` waits for it.
  void run(const Call& call) override {
    const auto& x = call.operand("x");
    const auto& y = call.operand("y");
    const auto alpha = static_cast<float>(call.real("alpha"));
    if (y.extents[0] == 0 || alpha == 0) return;
    const cl::EnqueueArgs launch(queue_, cl::NDRange(static_cast<size_t>(y.extents[0])), cl::NDRange(1));
    saxpy_(launch, alpha, x.buffer->memory, first_element(x), x.strides[0], y.buffer->memory, first_element(y),
           y.strides[0]);
  }
  void wait() override { queue_.finish(); }

  // The time between two markers in the queue, on the device's clock.
  void start_timer() override { queue_.enqueueMarkerWithWaitList(nullptr, &start_); }
  double stop_timer() override {
    cl::Event stop;
    queue_.enqueueMarkerWithWaitList(nullptr, &stop);
    stop.wait();
    const auto end_of = [](const cl::Event& marker) { return marker.getProfilingInfo<CL_PROFILING_COMMAND_END>(); };
    return static_cast<double>(end_of(stop) - end_of(start_)) / 1e9;
  }

 private:
  cl::Device device_ = cl::Device::getDefault();
  cl::Context context_{device_};
  cl::CommandQueue queue_{context_, device_, CL_QUEUE_PROFILING_ENABLE};
  cl::KernelFunctor<float, cl::Buffer, cl_long, cl_long, cl::Buffer, cl_long, cl_long> saxpy_{
      cl::Program(context_, source, true), "saxpy"};
  cl::Event start_;
};

}  // namespace

const ksweep_plugin* ksweep_plugin_entry() {
  static const Plugin<Device> plugin("device", "saxpy on an OpenCL device");
  return plugin.abi();
}

#include "opencl_blas/opencl_runner.hpp"

#include <fmt/format.h>

#include "opencl_blas/stand_alone.hpp"

namespace ksweep::plugin {
namespace {

KernelTarget target_of(const OpenClDevice& opened) {
  const cl::Device& device = opened.device();
  const auto type = device.getInfo<CL_DEVICE_TYPE>();
  const bool is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0 && (type & CL_DEVICE_TYPE_GPU) == 0;
  return {.language = "opencl",
          .device = opened.name(),
          .compiler = fmt::format("OpenCL driver {}", device.getInfo<CL_DRIVER_VERSION>().c_str()),
          .most_group_items = static_cast<int64_t>(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()),
          .local_bytes = static_cast<int64_t>(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()),
          .cpu_vector_bytes = is_cpu ? int64_t{4} * device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>() : 0,
          .has_double_precision = opened.has_double_precision(),
          .has_single_subnormals = opened.has_single_subnormals(),
          .compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
          .most_shared_bytes = static_cast<int64_t>(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>())};
}

class OpenClRunner : public KernelRunner {
 public:
  OpenClRunner(OpenClDevice& device, const std::string& build_options)
      : device_(&device),
        target_(target_of(device)),
        build_options_(build_options.find("-cl-std=") == std::string::npos ? "-cl-std=CL1.2 " + build_options
                                                                           : build_options) {}

  const KernelTarget& target() const override { return target_; }

  void compile(const Kernel& kernel) override {
    const auto [place, is_new] = compiled_.try_emplace(&kernel);
    if (is_new) place->second = build(kernel);
    if (!place->second.failure.empty()) throw Error(KSWEEP_FAILED, place->second.failure);
  }

  void prepare(const Plan& plan, const Call& call) override {
    plan_ = &plan;
    for (const auto& launch : plan.launches) {
      if (launch.is_empty()) continue;
      compile(*launch.kernel);
      const size_t parameters = compiled_.at(launch.kernel).parameters;
      const size_t given = launch.arguments.size() + (launch.shared_bytes ? 1 : 0);
      if (parameters == given) continue;
      throw Error(KSWEEP_FAILED,
                  fmt::format("the kernel {} has {} parameters, and is given {} arguments{}", launch.kernel->entry,
                              parameters, given, launch.shared_bytes ? ", of which the last is its local memory" : ""));
    }
    views_.clear();
    for (const auto* const* operand = call.abi().operands; *operand != nullptr; ++operand)
      views_[*operand] =
          is_on_host(**operand) ? copy_of((*operand)->data, bytes_of(**operand)) : OpenClDevice::view_of(**operand);
    workspace_ = call.abi().workspace != nullptr ? OpenClDevice::view_of(*call.abi().workspace) : cl::Buffer();
    auto offsets = plan.table();
    table_ = offsets.empty() ? cl::Buffer() : copy_of(offsets.data(), offsets.size() * sizeof(int64_t));
  }

  void run() override {
    for (const auto& launch : plan_->launches) {
      if (!launch.is_empty()) enqueue(launch);
    }
  }

  void wait() override {
    check(device_->queue().finish(), "clFinish");
    for (const auto& [operand, buffer] : views_) {
      if (is_on_host(*operand))
        check(device_->queue().enqueueReadBuffer(buffer, CL_TRUE, 0, bytes_of(*operand), operand->data),
              "clEnqueueReadBuffer");
    }
  }

  DeviceCode device_code() const override { return device_code_for(*device_); }
  std::string build_options(const Kernel& kernel) const override {
    if (kernel.include_folder.empty()) return build_options_;
    const char* quote = kernel.include_folder.find(' ') != std::string::npos ? "\"" : "";
    return fmt::format("{0} -I {1}{2}{1}", build_options_, quote, kernel.include_folder);
  }

 private:
  struct Compiled {
    cl::Kernel kernel{};
    size_t parameters = 0;
    std::string failure{};
  };

  cl::Buffer copy_of(void* data, size_t bytes) const {
    cl_int status = CL_SUCCESS;
    cl::Buffer buffer(device_->context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes, data, &status);
    check(status, "clCreateBuffer");
    return buffer;
  }

  Compiled build(const Kernel& kernel) const {
    const cl::Program program(device_->context(), kernel.prelude + kernel.body);
    if (const cl_int status = program.build(device_->device(), build_options(kernel).c_str()); status != CL_SUCCESS) {
      return {.failure = fmt::format("the kernel {} does not compile (code {}):\n{}", kernel.entry, status,
                                     program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_->device()).c_str())};
    }
    cl_int status = CL_SUCCESS;
    const cl::Kernel built(program, kernel.entry.c_str(), &status);
    if (status == CL_SUCCESS) return {built, built.getInfo<CL_KERNEL_NUM_ARGS>()};
    return {.failure = fmt::format("the source has no kernel named {} (it has: {})", kernel.entry,
                                   program.getInfo<CL_PROGRAM_KERNEL_NAMES>().c_str())};
  }

  void enqueue(const Launch& launch) {
    cl::Kernel& kernel = compiled_.at(launch.kernel).kernel;
    for (cl_uint i = 0; i < launch.arguments.size(); ++i) {
      const cl_int status =
          std::visit([&](const auto& value) { return kernel.setArg(i, passed(value)); }, launch.arguments[i]);
      if (status == CL_SUCCESS) continue;
      throw Error(
          KSWEEP_FAILED,
          fmt::format("argument {} of the kernel {} does not have its parameter's type", i + 1, launch.kernel->entry),
          status);
    }
    if (launch.shared_bytes && kernel.setArg(static_cast<cl_uint>(launch.arguments.size()),
                                             cl::Local(std::max<size_t>(1, *launch.shared_bytes))) != CL_SUCCESS)
      throw Error(KSWEEP_FAILED,
                  fmt::format("the last parameter of the kernel {} is not a __local pointer", launch.kernel->entry));
    const auto size = [&](size_t i) { return static_cast<size_t>(launch.group_size.at(i)); };
    const auto items = [&](size_t i) { return size(i) * static_cast<size_t>(launch.groups.at(i)); };
    check(device_->queue().enqueueNDRangeKernel(kernel, cl::NullRange, {items(0), items(1), items(2)},
                                                {size(0), size(1), size(2)}),
          "clEnqueueNDRangeKernel");
  }

  const cl::Buffer& passed(const ksweep_operand* operand) const { return views_.at(operand); }
  const cl::Buffer& passed(PlanBuffer buffer) const { return buffer == PlanBuffer::table ? table_ : workspace_; }
  template <class Number>
  Number passed(Number number) const {
    return number;
  }

  OpenClDevice* device_;
  KernelTarget target_;
  std::string build_options_;
  std::map<const Kernel*, Compiled> compiled_;
  const Plan* plan_ = nullptr;
  std::map<const ksweep_operand*, cl::Buffer> views_;
  cl::Buffer workspace_;
  cl::Buffer table_;
};

}  // namespace

std::unique_ptr<KernelRunner> make_opencl_runner(OpenClDevice& device, const std::string& build_options) {
  return std::make_unique<OpenClRunner>(device, build_options);
}

}  // namespace ksweep::plugin

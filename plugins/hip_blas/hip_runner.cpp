#include "hip_blas/hip_runner.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "hip_blas/hip_compiler.hpp"
#include "hip_blas/hip_module.hpp"
#include "hip_blas/stand_alone.hpp"

namespace ksweep::plugin {
namespace {

class HipRunner : public KernelRunner {
 public:
  HipRunner(HipDevice& device, const std::string& build_options) {
    const hipDeviceProp_t& properties = device.properties();
    const auto architecture = device.architecture();
    options_ = hip_compiler_options(architecture, build_options);
    target_ = {.language = "hip",
               .device = device.name(),
               .compiler = fmt::format("{} for {}", hip_compiler_name(), architecture),
               .most_group_items = properties.maxThreadsPerBlock,
               .local_bytes = static_cast<int64_t>(properties.sharedMemPerBlock)};
  }

  const KernelTarget& target() const override { return target_; }

  void compile(const Kernel& kernel) override {
    if (modules_.contains(&kernel)) return;
    if (const auto known = failures_.find(&kernel); known != failures_.end()) throw Error(known->second);
    try {
      modules_.try_emplace(&kernel, compile_hip(kernel.prelude + kernel.body, options_), kernel.entry);
    } catch (const Error& error) {
      failures_.emplace(&kernel, error);
      throw;
    }
  }

  void prepare(const Plan& plan, const Call& call) override {
    workspace_ = call.abi().workspace;
    table_.assign(plan.table());
    ready_.clear();
    for (const auto& launch : plan.launches) {
      if (launch.is_empty()) continue;
      compile(*launch.kernel);
      Ready& ready = ready_.emplace_back(Ready{&launch, &modules_.at(launch.kernel)});
      std::vector<size_t> sizes;
      for (const auto& argument : launch.arguments) {
        std::visit([&](const auto& value) { sizes.push_back(ready.add(passed(value))); }, argument);
      }
      ready.module->check_arguments(sizes);
      for (auto& value : ready.values) ready.addresses.push_back(&value);
    }
  }

  void run() override {
    for (auto& ready : ready_)
      ready.module->launch(ready.launch->groups, ready.launch->group_size, ready.addresses.data());
  }

  void wait() override { check(hipDeviceSynchronize(), "hipDeviceSynchronize"); }

  DeviceCode device_code() const override { return hip_device_code(); }
  std::string build_options() const override { return fmt::format("{}", fmt::join(options_, " ")); }

 private:
  struct Ready {
    const Launch* launch;
    const HipModule* module;
    std::vector<std::array<int64_t, 2>> values{};
    std::vector<void*> addresses{};

    template <class Value>
    size_t add(const Value& value) {
      std::memcpy(values.emplace_back().data(), &value, sizeof(Value));
      return sizeof(Value);
    }
  };

  static uintptr_t passed(const ksweep_operand* operand) {
    return reinterpret_cast<uintptr_t>(operand->buffer) + operand->buffer_byte_offset;
  }
  uintptr_t passed(PlanBuffer buffer) const {
    if (buffer == PlanBuffer::workspace) return passed(workspace_);
    return reinterpret_cast<uintptr_t>(table_.address());
  }
  template <class Number>
  static Number passed(Number number) {
    return number;
  }

  KernelTarget target_;
  std::vector<std::string> options_;
  std::map<const Kernel*, HipModule> modules_;
  std::map<const Kernel*, Error> failures_;
  std::vector<Ready> ready_;
  const ksweep_operand* workspace_ = nullptr;
  DeviceTable table_;
};

}  // namespace

std::unique_ptr<KernelRunner> make_hip_runner(HipDevice& device, const std::string& build_options) {
  return std::make_unique<HipRunner>(device, build_options);
}

}  // namespace ksweep::plugin

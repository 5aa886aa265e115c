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

int64_t most_shared_bytes([[maybe_unused]] const hipDeviceProp_t& properties) {
#ifdef __HIP_PLATFORM_NVIDIA__
  int device = 0;
  int bytes = 0;
  check(hipGetDevice(&device), "hipGetDevice");
  cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
  return bytes;
#else
  return static_cast<int64_t>(properties.sharedMemPerBlock);
#endif
}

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
               .local_bytes = static_cast<int64_t>(properties.sharedMemPerBlock),
               .compute_units = properties.multiProcessorCount,
               .most_shared_bytes = most_shared_bytes(properties),
               .most_groups = {properties.maxGridSize[0], properties.maxGridSize[1], properties.maxGridSize[2]}};
  }

  const KernelTarget& target() const override { return target_; }

  void compile(const Kernel& kernel) override { loaded_for(kernel); }

  void prepare(const Plan& plan, const Call& call) override {
    workspace_ = call.abi().workspace;
    table_.assign(plan.table());
    copy_host_operands(call);
    ready_.clear();
    for (const auto& launch : plan.launches) {
      if (launch.is_empty()) continue;
      auto& [module, parameter_sizes] = loaded_for(*launch.kernel);
      module.allow_shared_bytes(launch.shared_bytes.value_or(0));
      Ready& ready = ready_.emplace_back(Ready{&launch, &module});
      std::vector<size_t> sizes;
      for (const auto& argument : launch.arguments) {
        std::visit([&](const auto& value) { sizes.push_back(ready.add(passed(value))); }, argument);
      }
      if (sizes != parameter_sizes) {
        throw Error(KSWEEP_FAILED,
                    fmt::format("the kernel {} has parameters of {} bytes, and is given arguments of {}",
                                launch.kernel->entry, fmt::join(parameter_sizes, ", "), fmt::join(sizes, ", ")));
      }
      for (auto& value : ready.values) ready.addresses.push_back(&value);
    }
  }

  void run() override {
    for (auto& [launch, module, values, addresses] : ready_)
      module->launch(launch->groups, launch->group_size, addresses.data(), launch->shared_bytes.value_or(0));
  }

  void wait() override {
    check(hipDeviceSynchronize(), "hipDeviceSynchronize");
    for (const ksweep_operand* operand : host_operands_) {
      const int64_t* copy = copies_.at(operand->name).address();
      check(hipMemcpy(operand->data, copy, bytes_of(*operand), hipMemcpyDeviceToHost), "hipMemcpy");
    }
  }

  DeviceCode device_code() const override { return hip_device_code(); }
  std::string build_options(const Kernel& kernel) const override {
    return fmt::format("{}", fmt::join(options_for(kernel), " "));
  }

 private:
  struct Loaded {
    HipModule module;
    std::vector<size_t> parameter_sizes;
  };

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

  std::vector<std::string> options_for(const Kernel& kernel) const {
    auto options = options_;
    if (!kernel.include_folder.empty()) options.push_back("-I" + kernel.include_folder);
    return options;
  }

  Loaded& loaded_for(const Kernel& kernel) {
    Loaded*& known = by_kernel_[&kernel];
    if (known != nullptr) return *known;
    const auto entries = kernel.all_entries.empty() ? std::vector{kernel.entry} : kernel.all_entries;
    const auto key = std::pair(kernel.prelude + kernel.body, entries);
    if (const auto failure = failures_.find(key); failure != failures_.end()) throw Error(failure->second);
    auto& all = by_source_[key];
    try {
      if (all.empty()) all = load(compile_hip_kernels(key.first, entries, options_for(kernel)));
    } catch (const Error& error) {
      failures_.emplace(key, error);
      throw;
    }
    known = &all.at(std::ranges::find(entries, kernel.entry) - entries.begin());
    return *known;
  }

  static std::vector<Loaded> load(const CompiledKernels& compiled) {
    std::vector<Loaded> all;
    for (const auto& [symbol, parameter_sizes] : compiled.entries)
      all.push_back(
          {all.empty() ? HipModule(compiled.code, symbol) : HipModule(all[0].module, symbol), parameter_sizes});
    return all;
  }

  void copy_host_operands(const Call& call) {
    host_operands_.clear();
    for (const auto* const* operand = call.abi().operands; *operand != nullptr; ++operand) {
      if (!is_on_host(**operand)) continue;
      std::vector<int64_t> words(bytes_of(**operand) / sizeof(int64_t) + 1);
      std::memcpy(words.data(), (*operand)->data, bytes_of(**operand));
      copies_[(*operand)->name].assign(words);
      host_operands_.push_back(*operand);
    }
  }

  uintptr_t passed(const ksweep_operand* operand) const {
    if (is_on_host(*operand)) return reinterpret_cast<uintptr_t>(copies_.at(operand->name).address());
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
  using SourceAndEntries = std::pair<std::string, std::vector<std::string>>;
  std::map<SourceAndEntries, std::vector<Loaded>> by_source_;
  std::map<SourceAndEntries, Error> failures_;
  std::map<const Kernel*, Loaded*> by_kernel_;
  std::vector<Ready> ready_;
  const ksweep_operand* workspace_ = nullptr;
  DeviceTable table_;
  std::vector<const ksweep_operand*> host_operands_;
  std::map<std::string, DeviceTable> copies_;  // of those, by name
};

}  // namespace

std::unique_ptr<KernelRunner> make_hip_runner(HipDevice& device, const std::string& build_options) {
  return std::make_unique<HipRunner>(device, build_options);
}

}  // namespace ksweep::plugin

#include "kernels/source/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "kernels/source/kernel_file.hpp"
#include "ksweep/element_type.hpp"

namespace ksweep::plugin {
namespace {

// An operand or a scalar can only be an argument by itself.
int64_t evaluated(const Expression& expression, const Variables& variables) {
  for (const auto& name : expression.names()) {
    if (!variables.contains(name)) expression.refuse(name + " is not an integer");
  }
  return expression(variables);
}

int64_t counted(const Expression& expression, const Variables& variables) {
  const int64_t count = evaluated(expression, variables);
  if (count < 0) expression.refuse(fmt::format("{} is negative", count));
  return count;
}

KernelArgument value_of(const KernelFile::Argument& argument, const Variables& variables, const Call& call) {
  const char* name = argument.name.c_str();
  if (argument.name == "workspace") return PlanBuffer::workspace;
  if (const ksweep_operand* operand = find_operand(call, name)) return operand;
  const ksweep_option_kind kind = call.has(name) ? call.argument(name).kind : KSWEEP_OPTION_INTEGER;
  if (kind == KSWEEP_OPTION_REAL || kind == KSWEEP_OPTION_COMPLEX) {
    const ksweep_type usual =
        kind == KSWEEP_OPTION_COMPLEX ? call.abi().compute_type : real_type(call.abi().compute_type);
    if (is_complex(usual) && argument.type != 0) argument.value.refuse("it is complex, so it takes no type");
    // Rounded as the check does, even if it is passed in a wider type.
    const auto round = [&](double part) { return element_type(usual).round(part); };
    return scalar_argument(argument.type != 0 ? argument.type : usual,
                           {round(call.real(name)), round(call.scalar(name).imag())});
  }
  const int64_t value = evaluated(argument.value, variables);
  if (argument.type == KSWEEP_TYPE_I64) return value;
  if (argument.type != 0 && argument.type != KSWEEP_TYPE_I32)
    return scalar_argument(argument.type, static_cast<double>(value));
  if (value == static_cast<int32_t>(value)) return static_cast<int32_t>(value);
  throw Error(KSWEEP_UNSUPPORTED, argument.value.text() + " does not fit the kernel's int");
}

class Source : public KernelProvider {
 public:
  Source(std::unique_ptr<KernelRunner> kernel_runner, const std::string& path)
      : KernelProvider(std::move(kernel_runner)), path_(path), file_(KernelFile::read(path, target().language)) {
    // A mistake in the source is then one message, rather than a failure of every case.
    try {
      if (!file_.trial) return;
      for (const Kernel& kernel : kernels_for(*file_.trial)) runner().compile(kernel);
    } catch (const Error& error) {
      throw Error(KSWEEP_INVALID, error.what());
    }
  }

  Description describe() override {
    // So that a run is not resumed with a kernel that has been edited.
    const auto revision = static_cast<uint32_t>(std::hash<std::string>()(file_.source));
    Description description = description_of(fmt::format("source kernel {}, revision {:08x}", path_, revision));
    // NVIDIA documents that this flushes subnormal floats in global memory, whatever the compiler's options.
    if (file_.source.find("atomicAdd") != std::string::npos && target().has_single_subnormals)
      description.traits.emplace_back(KSWEEP_TRAIT_FLUSHES_SUBNORMALS);
    const auto is_in_source = [&](const char* text) { return file_.source.find(text) != std::string::npos; };
    // Matrix units are reached through names such as wmma, mma.sync, mma_async and __builtin_amdgcn_mfma.
    if (std::ranges::any_of(std::array{"wmma", "mma.", "mma_", "mfma"}, is_in_source))
      description.traits.emplace_back(KSWEEP_TRAIT_CUTS_SUBNORMAL_PRODUCTS);
    description.functions.push_back({file_.function, "", file_.options});
    return description;
  }

  size_t alignment(const Call& /*call*/, const ksweep_operand& operand) override {
    const auto found = file_.alignments.find(file_.alignments.contains("") ? "" : operand.name);
    return found == file_.alignments.end() ? 1 : found->second;
  }

 private:
  Plan plan_for(const Call& call) override {
    check_fit(call);
    Variables variables = file_.names.values_in(call);
    for (const auto& [name, expression] : file_.derived_macros) variables[name] = evaluated(expression, variables);
    for (const auto& requirement : file_.requirements) {
      if (evaluated(requirement, variables) == 0)
        throw Error(KSWEEP_UNSUPPORTED, "the kernel requires " + requirement.text());
    }
    Plan plan;
    if (file_.workspace_bytes) plan.workspace_bytes = std::max<int64_t>(1, counted(*file_.workspace_bytes, variables));
    const Kernel* kernel = kernels_for(variables).data();
    for (const auto& step : file_.steps) {
      Launch& launch = plan.launches.emplace_back(launch_of(step, *kernel++, variables));
      for (const auto& argument : step.arguments) launch.arguments.push_back(value_of(argument, variables, call));
    }
    return plan;
  }

  bool is_run_time(const std::string& option) const override { return file_.passed.contains(option); }

  // The reader can tell these only for BLAS.
  void check_fit(const Call& call) const {
    for (const auto& option : file_.options) {
      if (option.accepts.empty() || call.has(option.name.c_str())) continue;
      throw Error(KSWEEP_INVALID, fmt::format("{}: unknown key '{}' in supports ({} has: {})", path_, option.name,
                                              call.function(), names_in(call)));
    }
    for (const auto& [name, expression] : file_.derived_macros) {
      if (call.has(name.c_str()))
        throw Error(KSWEEP_INVALID, fmt::format("{}: the name {} is taken by the function", path_, name));
    }
    for (const auto* const* operand = call.abi().operands; *operand != nullptr; ++operand) {
      if ((*operand)->offset != 0 && !file_.names.has_any_starting_with("off"))
        throw Error(KSWEEP_UNSUPPORTED, fmt::format("the kernel is not told the offset of {}", (*operand)->name));
    }
  }

  Launch launch_of(const KernelFile::Step& step, const Kernel& kernel, const Variables& variables) const {
    Launch launch{&kernel, {1, 1, 1}, {1, 1, 1}};
    for (size_t i = 0; i < step.grid.size(); ++i) {
      const int64_t size = launch.group_size.at(i) = evaluated(step.group_size[i], variables);
      if (size < 1) step.group_size[i].refuse(fmt::format("{} is not a size for a work-group", size));
      const int64_t count = counted(step.grid[i], variables);
      launch.groups.at(i) = step.grid_counts_items ? ceil_div(count, size) : count;
      if (const int64_t most = target().most_groups.at(i); most > 0 && launch.groups.at(i) > most)
        throw Error(KSWEEP_UNSUPPORTED, fmt::format("the device allows only {} groups along {}", most, "xyz"[i]));
    }
    if (!step.shared_bytes) return launch;
    const int64_t bytes = counted(*step.shared_bytes, variables);
    if (bytes > target().most_shared_bytes)
      throw Error(KSWEEP_UNSUPPORTED,
                  fmt::format("the device has only {} bytes of shared memory", target().most_shared_bytes));
    launch.shared_bytes = bytes;
    return launch;
  }

  // One for each step.
  const std::vector<Kernel>& kernels_for(const Variables& variables) {
    Variables macros;
    for (const auto& name : file_.swept_macros) macros[name] = variables.at(name);
    for (const auto& [name, expression] : file_.derived_macros) macros[name] = variables.at(name);
    auto& kernels = kernels_[macros];
    if (!kernels.empty()) return kernels;
    std::string prelude;
    for (const auto& [name, value] : macros) prelude += fmt::format("#define {} {}\n", name, value);
    std::set<std::string> entries;
    for (const auto& step : file_.steps) entries.insert(with_values(step.entry, macros));
    for (const auto& step : file_.steps)
      kernels.push_back({prelude,
                         file_.source,
                         with_values(step.entry, macros),
                         {entries.begin(), entries.end()},
                         file_.include_folder});
    return kernels;
  }

  std::string path_;
  KernelFile file_;
  std::map<Variables, std::vector<Kernel>> kernels_;  // by the values of the macros
};

}  // namespace

std::unique_ptr<Provider> make_source_provider(std::unique_ptr<KernelRunner> runner, const std::string& path) {
  return std::make_unique<Source>(std::move(runner), path);
}

}  // namespace ksweep::plugin

#include "kernels/source/source.hpp"

#include <fmt/format.h>

#include "kernels/source/kernel_file.hpp"
#include "ksweep/element_type.hpp"

namespace ksweep::plugin {
namespace {

class Source : public KernelProvider {
 public:
  Source(std::unique_ptr<KernelRunner> kernel_runner, const std::string& path)
      : KernelProvider(std::move(kernel_runner)), path_(path), file_(KernelFile::read(path, target().language)) {
    // A mistake in the source is then one message, rather than a failure of every case.
    try {
      runner().compile(kernel_for(file_.variables));
    } catch (const Error& error) {
      throw Error(KSWEEP_INVALID, error.what());
    }
  }

  Description describe() override {
    // So that a run is not resumed with a kernel that has been edited.
    const auto revision = static_cast<uint32_t>(std::hash<std::string>()(file_.source));
    Description description = description_of(fmt::format("source kernel {}, revision {:08x}", path_, revision));
    description.functions.push_back({file_.routine->name, "", file_.options});
    return description;
  }

 private:
  Plan plan_for(const Call& call) override {
    Variables variables = file_.variables;
    for (const auto& name : file_.option_variables) {
      const auto& given = call.argument(name.c_str());
      variables[name] = given.kind == KSWEEP_OPTION_CHOICE ? variables.at(given.text) : given.integer;
    }
    for (const auto& [name, expression] : file_.derived_macros) variables[name] = expression(variables);
    for (const auto& requirement : file_.requirements) {
      if (requirement(variables) == 0) throw Error(KSWEEP_UNSUPPORTED, "the kernel requires " + requirement.text());
    }

    Launch launch{&kernel_for(variables), {1, 1, 1}, {1, 1, 1}};
    for (size_t i = 0; i < file_.grid.size(); ++i) {
      const int64_t size = launch.group_size.at(i) = file_.group_size[i](variables);
      const int64_t count = file_.grid[i](variables);
      if (size < 1) file_.group_size[i].refuse(fmt::format("{} is not a size for a work-group", size));
      if (count < 0) file_.grid[i].refuse(fmt::format("{} is negative", count));
      launch.groups.at(i) = file_.grid_counts_items ? ceil_div(count, size) : count;
    }
    for (const auto& argument : file_.arguments) launch.arguments.push_back(value_of(argument, variables, call));
    return {.launches = {std::move(launch)}};
  }

  bool is_run_time(const std::string& option) const override { return file_.passed.contains(option); }

  static KernelArgument value_of(const KernelFile::Argument& argument, const Variables& variables, const Call& call) {
    if (argument.integer) {
      const int64_t value = (*argument.integer)(variables);
      if (argument.is_long) return value;
      if (value == static_cast<int32_t>(value)) return static_cast<int32_t>(value);
      throw Error(KSWEEP_UNSUPPORTED, argument.integer->text() + " does not fit the kernel's int");
    }
    const char* name = argument.name.c_str();
    if (!call.has(name)) return &call.operand(name);
    const ksweep_type type = call.abi().compute_type;
    return scalar_argument(call.argument(name).kind == KSWEEP_OPTION_COMPLEX ? type : real_type(type),
                           call.scalar(name));
  }

  const Kernel& kernel_for(const Variables& variables) {
    std::string macros;
    const auto define = [&](const std::string& name) {
      macros += fmt::format("#define {} {}\n", name, variables.at(name));
    };
    for (const auto& name : file_.swept_macros) define(name);
    for (const auto& [name, expression] : file_.derived_macros) define(name);
    const auto [place, is_new] = kernels_.try_emplace(macros);
    if (is_new) place->second = {macros, file_.source, file_.entry};
    return place->second;
  }

  std::string path_;
  KernelFile file_;
  std::map<std::string, Kernel> kernels_;
};

}  // namespace

std::unique_ptr<Provider> make_source_provider(std::unique_ptr<KernelRunner> runner, const std::string& path) {
  return std::make_unique<Source>(std::move(runner), path);
}

}  // namespace ksweep::plugin

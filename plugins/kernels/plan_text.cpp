#include "kernels/plan_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace ksweep::plugin {
namespace {

struct ArgumentText {
  std::string operator()(int32_t value) const { return fmt::to_string(value); }
  std::string operator()(int64_t value) const { return fmt::format("{}L", value); }
  std::string operator()(Float16 value) const { return fmt::format("static_cast<unsigned short>({:#x})", value.bits); }
  std::string operator()(float value) const { return number_literal(KSWEEP_TYPE_F32, value); }
  std::string operator()(double value) const { return number_literal(KSWEEP_TYPE_F64, value); }
  std::string operator()(std::complex<float> value) const { return number_literal(KSWEEP_TYPE_C32, value); }
  std::string operator()(std::complex<double> value) const { return number_literal(KSWEEP_TYPE_C64, value); }
  std::string operator()(const ksweep_operand* operand) const { return operand->name; }
  std::string operator()(PlanBuffer buffer) const { return buffer == PlanBuffer::workspace ? "workspace" : "nullptr"; }
};

std::string source_of(const Plan& plan) {
  std::vector<const Kernel*> kernels;
  std::string source;
  for (const auto& launch : plan.launches) {
    if (std::ranges::count(kernels, launch.kernel->body, &Kernel::body) > 0) continue;
    source += (kernels.empty() ? launch.kernel->prelude : "") + launch.kernel->body;
    kernels.push_back(launch.kernel);
  }
  return source;
}

}  // namespace

Program program_of(const Plan& plan, const Call& call, const KernelRunner& runner) {
  if (!plan.batches.empty()) throw Error(KSWEEP_UNSUPPORTED, "a batch cannot be written as a program");
  if (!plan.constants.empty()) throw Error(KSWEEP_UNSUPPORTED, "a tensor function cannot be written as a program");
  const bool is_hip = runner.target().language == "hip";
  std::set<std::string> entries;
  for (const auto& launch : plan.launches) entries.insert(string_literal(launch.kernel->entry));
  const auto options = runner.build_options(plan.launches.empty() ? Kernel() : *plan.launches[0].kernel);
  std::string setup = fmt::format("  device.compile(kernel_source(), {}{});\n", string_literal(options),
                                  is_hip ? fmt::format(", {{{}}}", fmt::join(entries, ", ")) : "");
  if (plan.workspace_bytes > 0)
    setup += fmt::format("  const auto workspace = device.scratch({});\n", plan.workspace_bytes);
  std::string statements;
  for (const auto& launch : plan.launches) {
    if (launch.is_empty()) continue;
    statements += fmt::format("    device.launch({}, {{{}}}, {{{}}}", string_literal(launch.kernel->entry),
                              fmt::join(launch.groups, ", "), fmt::join(launch.group_size, ", "));
    if (is_hip) statements += fmt::format(", {}", launch.shared_bytes.value_or(0));
    for (const auto& argument : launch.arguments) statements += ", " + std::visit(ArgumentText(), argument);
    if (!is_hip && launch.shared_bytes)
      statements += fmt::format(", LocalMemory{{{}}}", std::max<size_t>(1, *launch.shared_bytes));
    statements += ");\n";
  }
  const DeviceCode device = runner.device_code();
  return {device.code + run_call_code(call, true, setup, statements), device.libraries, source_of(plan),
          is_hip ? "hip" : "cl"};
}

}  // namespace ksweep::plugin

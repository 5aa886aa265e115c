#include "opencl_blas/stand_alone.hpp"

#include <fmt/format.h>

namespace ksweep::plugin {

DeviceCode device_code_for(const OpenClDevice& device) {
  constexpr const char* device_class =
#include "device.cpp.in.inc"
      ;
  return {fmt::format("const char* const device_name = {};\n\n{}",
                      string_literal(device.device().getInfo<CL_DEVICE_NAME>().c_str()), device_class),
          "-lOpenCL"};
}

Program clblast_program(const OpenClDevice& device, const std::string& path, const std::string& symbol,
                        const BlasRoutine& routine, const Call& call) {
  BlasCall blas;
  blas.read(routine, call);
  CallText text;
  text.add_integer("order", static_cast<int>(blas.order()));
  for (const auto& [name, value] : blas.arguments()) {
    if (const auto* flag = std::get_if<BlasFlag>(&value)) text.add_integer(name, static_cast<int>(*flag));
    if (const auto* integer = std::get_if<int64_t>(&value)) text.add_integer(name, *integer);
    if (const auto* scalar = std::get_if<BlasScalar>(&value)) text.add_scalar(name, *scalar, false);
    if (const auto* operand = std::get_if<const ksweep_operand*>(&value))
      text.add(fmt::format("{}, {}L", (*operand)->name, (*operand)->offset));
  }
  text.add("&device.queue, nullptr");
  const DeviceCode own = device_code_for(device);
  const auto statement = fmt::format("    check({}, {});\n", text.call(), string_literal(symbol));
  return {library_code + own.code + run_call_code(call, true, text.setup(path, symbol), statement),
          own.libraries + " -ldl"};
}

}  // namespace ksweep::plugin

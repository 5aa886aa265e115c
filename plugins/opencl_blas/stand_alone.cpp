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
                        const Signature& routine, const Call& call) {
  BlasCall blas;
  blas.read(routine, call);
  ArgumentList arguments;
  arguments.read(conventions::clblast, blas);
  const CallText text(arguments);
  const DeviceCode own = device_code_for(device);
  const auto statement = fmt::format("    check({}, {});\n", text.call(), string_literal(symbol));
  return {library_code + own.code + run_call_code(call, true, text.setup(path, symbol), statement),
          own.libraries + " -ldl"};
}

}  // namespace ksweep::plugin

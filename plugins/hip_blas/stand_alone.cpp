#include "hip_blas/stand_alone.hpp"

#include <fmt/format.h>

#include "common/shared_library.hpp"
#include "hip_blas/hip_compiler.hpp"
#include "hip_blas/hip_device.hpp"
#include "hip_blas/vendor_routine.hpp"

namespace ksweep::plugin {

DeviceCode hip_device_code() {
  constexpr const char* device_class =
#include "device.cpp.in.inc"
      ;
#ifdef __HIP_PLATFORM_NVIDIA__
  const auto runtime = SharedLibrary::file_of(reinterpret_cast<const void*>(cudaDeviceSynchronize));
#else
  const auto runtime = SharedLibrary::file_of(reinterpret_cast<const void*>(hipDeviceSynchronize));
#endif
  const auto library = [](const char* name, const std::string& path, const char* nvidia, const char* amd) {
    return fmt::format("const Library {}{{{}, \"{}\"}};\n", name, string_literal(path),
                       is_nvidia_platform ? nvidia : amd);
  };
  int index = 0;
  check(hipGetDevice(&index), "hipGetDevice");
  return {
      fmt::format("{}struct Library {{\n  const char* path;\n  const char* prefix;\n}};\n{}{}{}"
                  "const char* const code_name = \"{}\";\nconst char* const launch_name = \"{}\";\n"
                  "const int device_index = {};\n\n{}",
                  library_code, library("runtime", runtime, "cuda", "hip"),
                  library("modules", is_nvidia_platform ? "libcuda.so.1" : runtime, "cu", "hip"),
                  library("compiler", hip_compiler_file(), "nvrtc", "hiprtc"), is_nvidia_platform ? "CUBIN" : "Code",
                  is_nvidia_platform ? "LaunchKernel" : "ModuleLaunchKernel", index, device_class),
      "-ldl"};
}

Program vendor_program(const Dialect& dialect, const Signature& routine, const Call& call) {
  BlasCall blas;
  blas.read(routine, call);
  ArgumentList arguments;
  arguments.read(convention_of(dialect), blas);
  const CallText text(arguments);
  const auto setup =
      fmt::format("  void* handle = nullptr;\n  check(function(library_or({0}), {1})(&handle), {1});\n{2}",
                  string_literal(dialect.path()), string_literal(dialect.name_of("create")),
                  text.setup(dialect.path(), dialect.name_of(routine.name)));
  const auto statement =
      fmt::format("    check({}, {});\n", text.call(), string_literal(dialect.name_of(routine.name)));
  const DeviceCode device = hip_device_code();
  return {device.code + run_call_code(call, true, setup, statement, arguments.conjugated()), device.libraries};
}

}  // namespace ksweep::plugin

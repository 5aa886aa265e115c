#include "hip_blas/hip_compiler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hip/hiprtc.h>

#include <iterator>
#include <sstream>

#include "common/shared_library.hpp"
#include "hip_blas/code_cache.hpp"
#include "ksweep/plugin.hpp"

namespace ksweep::plugin {
namespace {

#ifdef __HIP_PLATFORM_NVIDIA__
constexpr const char* compiler = "NVRTC";
constexpr auto version_of = nvrtcVersion;
// hiprtcGetCode would give PTX, which the driver would have to compile again.
constexpr auto code_size_of = nvrtcGetCUBINSize;
constexpr auto code_of = nvrtcGetCUBIN;
#else
constexpr const char* compiler = "hipRTC";
constexpr auto version_of = hiprtcVersion;
constexpr auto code_size_of = hiprtcGetCodeSize;
constexpr auto code_of = hiprtcGetCode;
#endif

struct DestroyProgram {
  void operator()(hiprtcProgram program) const { hiprtcDestroyProgram(&program); }
};

std::string fetched(hiprtcProgram program, auto get_size, auto get) {
  size_t size = 0;
  get_size(program, &size);
  std::string bytes(size, '\0');
  if (size > 0) get(program, bytes.data());
  return bytes;
}

std::string compile(const std::string& source, const std::vector<std::string>& options) {
  hiprtcProgram program = nullptr;
  hiprtcResult status = hiprtcCreateProgram(&program, source.c_str(), "kernel.hip", 0, nullptr, nullptr);
  if (status != HIPRTC_SUCCESS) throw Error(KSWEEP_FAILED, "hiprtcCreateProgram failed", status);
  const std::unique_ptr<std::remove_pointer_t<hiprtcProgram>, DestroyProgram> owner(program);
  std::vector<const char*> pointers;
  for (const auto& option : options) pointers.push_back(option.c_str());
  status = hiprtcCompileProgram(program, static_cast<int>(pointers.size()), pointers.data());
  if (status == HIPRTC_SUCCESS) return fetched(program, code_size_of, code_of);
  throw Error(KSWEEP_FAILED, fmt::format("the kernel does not compile ({}):\n{}", hiprtcGetErrorString(status),
                                         fetched(program, hiprtcGetProgramLogSize, hiprtcGetProgramLog).c_str()));
}

}  // namespace

std::string hip_compiler_name() {
  int major = 0;
  int minor = 0;
  version_of(&major, &minor);
  return fmt::format("{} {}.{}", compiler, major, minor);
}

std::string hip_compiler_file() { return SharedLibrary::file_of(reinterpret_cast<const void*>(version_of)); }

std::vector<std::string> hip_compiler_options(const std::string& architecture, const std::string& build_options) {
  std::istringstream words("--gpu-architecture=" + architecture + " " + build_options);
  return {std::istream_iterator<std::string>(words), {}};
}

std::string compile_hip(const std::string& source, const std::vector<std::string>& options) {
  const auto recipe = fmt::format("{}\n{}\n{}", hip_compiler_name(), fmt::join(options, " "), source);
  // An included file could change without the cache knowing.
  if (recipe.find("include") != std::string::npos) return compile(source, options);
  const CachedCode cached(hip_compiler_file(), recipe);
  if (auto code = cached.load()) return *code;
  auto code = compile(source, options);
  cached.store(code);
  return code;
}

}  // namespace ksweep::plugin

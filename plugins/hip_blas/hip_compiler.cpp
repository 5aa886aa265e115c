#include "hip_blas/hip_compiler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hip/hiprtc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <iterator>
#include <sstream>

#include "common/shared_library.hpp"
#include "hip_blas/code_cache.hpp"
#include "ksweep/plugin.hpp"

namespace ksweep::plugin {
namespace {

#ifdef __HIP_PLATFORM_NVIDIA__
constexpr bool is_nvrtc = true;
constexpr auto version_of = nvrtcVersion;
// hiprtcGetCode would give PTX, which the driver would have to compile again.
constexpr auto code_size_of = nvrtcGetCUBINSize;
constexpr auto code_of = nvrtcGetCUBIN;
#else
constexpr bool is_nvrtc = false;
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

// The code, after one line with the symbol of each entry.
std::string compile(const std::string& source, const std::vector<std::string>& entries,
                    const std::vector<std::string>& options) {
  auto names = stand_in_header().names;
  std::vector<const char*> texts(names.size(), stand_in_header().text);
  hiprtcProgram program = nullptr;
  hiprtcResult status = hiprtcCreateProgram(&program, source.c_str(), "kernel.hip", static_cast<int>(names.size()),
                                            texts.data(), names.data());
  if (status != HIPRTC_SUCCESS) throw Error(KSWEEP_FAILED, "hiprtcCreateProgram failed", status);
  const std::unique_ptr<std::remove_pointer_t<hiprtcProgram>, DestroyProgram> owner(program);
  for (const auto& entry : entries) hiprtcAddNameExpression(program, entry.c_str());
  std::vector<const char*> pointers;
  for (const auto& option : options) pointers.push_back(option.c_str());
  status = hiprtcCompileProgram(program, static_cast<int>(pointers.size()), pointers.data());
  if (status != HIPRTC_SUCCESS) {
    throw Error(KSWEEP_FAILED, fmt::format("the kernel does not compile ({}):\n{}", hiprtcGetErrorString(status),
                                           fetched(program, hiprtcGetProgramLogSize, hiprtcGetProgramLog).c_str()));
  }
  std::string symbols;
  for (const auto& entry : entries) {
    // Old releases of hipRTC find no lowered name for an extern "C" kernel.
    const char* symbol = nullptr;
    const bool is_lowered = hiprtcGetLoweredName(program, entry.c_str(), &symbol) == HIPRTC_SUCCESS && *symbol != '\0';
    symbols += (is_lowered ? symbol : entry) + '\n';
  }
  return symbols + fetched(program, code_size_of, code_of);
}

std::string compile_or_load(const std::string& source, const std::vector<std::string>& entries,
                            const std::vector<std::string>& options) {
  // An included file could change without the cache knowing.
  const auto includes_file = [](const std::string& option) {
    return option.starts_with("-include") || option.starts_with("--pre-include") || option.starts_with("--include=");
  };
  if (source.find("include") != std::string::npos || std::ranges::any_of(options, includes_file))
    return compile(source, entries, options);
  const CachedCode cached(hip_compiler_file(), fmt::format("{}\n{}\n{}\n{}", hip_compiler_name(),
                                                           fmt::join(options, " "), fmt::join(entries, ";"), source));
  if (auto code = cached.load()) return *code;
  auto code = compile(source, entries, options);
  cached.store(code);
  return code;
}

// The compiler leaves a table in the code for each entry: a mark, the entry's place, the number of its parameters, and
// their sizes. AMD's runtime cannot tell those, and NVIDIA's only through a failing call, which sanitizers report.
constexpr std::array<uint32_t, 2> table_mark{0x6577736b, 0x9c3d7065};

std::string parameter_tables(const std::vector<std::string>& entries) {
  std::string text = fmt::format(R"(
template <unsigned ksweep_place, class... ksweep_types> struct ksweep_table {{
  unsigned ksweep_words[4 + sizeof...(ksweep_types)] = {{{}, ksweep_place, sizeof...(ksweep_types), sizeof(ksweep_types)...}};
}};
template <unsigned ksweep_place, class... ksweep_types>
__host__ __device__ ksweep_table<ksweep_place, ksweep_types...> ksweep_table_of(void (*)(ksweep_types...));
)",
                                 fmt::join(table_mark, ", "));
  for (size_t i = 0; i < entries.size(); ++i) {
    text += fmt::format(
        "#line 1 \"entry\"\ntypedef decltype(&{0}) ksweep_entry_{1};\n"
        "__device__ decltype(ksweep_table_of<{1}>(ksweep_entry_{1}())) ksweep_parameters_{1};\n",
        entries[i], i);
  }
  return text;
}

std::vector<size_t> parameter_sizes_in(const std::string& code, uint32_t place) {
  const std::array start{table_mark[0], table_mark[1], place};
  const size_t at = code.find(std::string_view(reinterpret_cast<const char*>(start.data()), sizeof start));
  if (at == std::string::npos) throw Error(KSWEEP_FAILED, "the compiler left out the sizes of the kernel's parameters");
  const auto word = [&](size_t index) {
    uint32_t value = 0;
    std::memcpy(&value, &code.at(at + sizeof start + index * sizeof value), sizeof value);
    return value;
  };
  std::vector<size_t> sizes(word(0));
  for (size_t i = 0; i < sizes.size(); ++i) sizes[i] = word(i + 1);
  return sizes;
}

// The headers that go with the compiler lie beside its library, or else where the environment says.
std::filesystem::path toolkit_headers() {
  const auto libraries = std::filesystem::path(hip_compiler_file()).parent_path();
  std::vector roots{libraries.parent_path(), libraries.parent_path().parent_path()};
  for (const char* variable : is_nvrtc ? std::array{"CUDA_HOME", "CUDA_PATH"} : std::array{"HIP_PATH", "ROCM_PATH"}) {
    if (const char* root = std::getenv(variable)) roots.emplace_back(root);
  }
  roots.emplace_back(is_nvrtc ? "/usr/local/cuda" : "/opt/rocm");
  for (const auto& root : roots) {
    std::error_code absent;
    if (exists(root / "include" / (is_nvrtc ? "cuda_fp16.h" : "hip/hip_fp16.h"), absent)) return root / "include";
  }
  return {};
}

}  // namespace

std::string hip_compiler_name() {
  int major = 0;
  int minor = 0;
  version_of(&major, &minor);
  return fmt::format("{} {}.{}", is_nvrtc ? "NVRTC" : "hipRTC", major, minor);
}

std::string hip_compiler_file() { return SharedLibrary::file_of(reinterpret_cast<const void*>(version_of)); }

std::vector<std::string> hip_compiler_options(const std::string& architecture, const std::string& build_options) {
  std::istringstream words(build_options);
  std::vector<std::string> options{std::istream_iterator<std::string>(words), {}};
  const auto add_unless = [&](std::initializer_list<std::string_view> spellings, std::string option) {
    const auto is_given = [&](std::string_view spelling) {
      return std::ranges::any_of(options, [&](const std::string& given) { return given.starts_with(spelling); });
    };
    if (std::ranges::none_of(spellings, is_given)) options.push_back(std::move(option));
  };
  add_unless({"-arch", "--gpu-architecture"}, "--gpu-architecture=" + architecture);
  if (is_nvrtc) {
    add_unless({"-lineinfo", "--generate-line-info", "-G", "--device-debug"}, "-lineinfo");
    add_unless({"-default-device", "--device-as-default"}, "-default-device");
  }
  // Clang searches the system's folder anyway, and must do so after its own.
  if (const auto headers = toolkit_headers(); !headers.empty() && (is_nvrtc || headers != "/usr/include")) {
    options.push_back("-I" + headers.string());
    if (is_nvrtc) options.push_back("-I" + (headers / "cccl").string());
  }
  return options;
}

const StandInHeader& stand_in_header() {
  static const StandInHeader header{
      R"(#ifndef KSWEEP_STANDARD_NAMES
#define KSWEEP_STANDARD_NAMES
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned uint32_t;
typedef unsigned long long uint64_t, uintptr_t;
namespace std {
using ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t, ::uintptr_t, ::size_t;
}
#ifndef INFINITY
#define INFINITY __builtin_bit_cast(float, 0x7f800000)
#define NAN __builtin_bit_cast(float, 0x7fc00000)
#endif
#ifndef FLT_MAX
#define FLT_MAX 0x1.fffffep127f
#define FLT_MIN 0x1p-126f
#define FLT_EPSILON 0x1p-23f
#define DBL_MAX 0x1.fffffffffffffp1023
#endif
#ifndef INT_MAX
#define INT_MAX 0x7fffffff
#define INT_MIN (-INT_MAX - 1)
#endif
#endif
)",
      is_nvrtc ? std::vector{"assert.h", "cassert", "cfloat", "climits", "cmath", "cstddef", "cstdint", "cstdio",
                             "cstdlib", "cuda.h", "cuda_runtime.h", "float.h", "hip/hip_runtime.h", "limits.h",
                             "math.h", "stddef.h", "stdint.h", "stdio.h", "stdlib.h"}
               : std::vector<const char*>{}};
  return header;
}

std::string compile_hip(const std::string& source, const std::vector<std::string>& options) {
  return compile_or_load(source, {}, options);
}

CompiledKernels compile_hip_kernels(const std::string& source, const std::vector<std::string>& entries,
                                    const std::vector<std::string>& options) {
  CompiledKernels compiled{compile_or_load(source + parameter_tables(entries), entries, options), {}};
  for (size_t i = 0; i < entries.size(); ++i) {
    const size_t end = compiled.code.find('\n');
    compiled.entries.push_back({compiled.code.substr(0, end), parameter_sizes_in(compiled.code, i)});
    compiled.code.erase(0, end + 1);
  }
  return compiled;
}

}  // namespace ksweep::plugin

// hipRTC, which needs no GPU. On NVIDIA it is NVRTC.
#pragma once

#include <string>
#include <vector>

namespace ksweep::plugin {

// "hipRTC 9.0"
std::string hip_compiler_name();
// The path of its library.
std::string hip_compiler_file();

// `architecture` is as in "gfx90a" or "sm_90". `build_options` are separated by spaces. The result also asks for line
// information, which sanitizers report, and names the toolkit's headers.
std::vector<std::string> hip_compiler_options(const std::string& architecture, const std::string& build_options);

// NVRTC has no standard library. One text stands in for all the headers that kernels usually take from it.
struct StandInHeader {
  const char* text;
  std::vector<const char*> names;  // none on AMD
};
const StandInHeader& stand_in_header();

struct CompiledEntry {
  std::string symbol;
  std::vector<size_t> parameter_sizes;
};

struct CompiledKernels {
  std::string code;
  std::vector<CompiledEntry> entries;
};

// A code object, from the user's cache if it was compiled before. Throws Error, with the compiler's log.
std::string compile_hip(const std::string& source, const std::vector<std::string>& options);
// The same, with what is needed to launch these kernels. They are named as in C++: "sum" or "tiles::gemm<16, __half>".
CompiledKernels compile_hip_kernels(const std::string& source, const std::vector<std::string>& entries,
                                    const std::vector<std::string>& options);

}  // namespace ksweep::plugin

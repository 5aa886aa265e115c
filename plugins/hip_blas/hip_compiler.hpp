// hipRTC, which needs no GPU. On NVIDIA it is NVRTC.
#pragma once

#include <string>
#include <vector>

namespace ksweep::plugin {

// "hipRTC 9.0"
std::string hip_compiler_name();
// The path of its library.
std::string hip_compiler_file();

// `architecture` is as in "gfx90a" or "sm_90". `build_options` are separated by spaces.
std::vector<std::string> hip_compiler_options(const std::string& architecture, const std::string& build_options);

// A code object, from the user's cache if it was compiled before. Throws Error, with the compiler's log.
std::string compile_hip(const std::string& source, const std::vector<std::string>& options);

}  // namespace ksweep::plugin

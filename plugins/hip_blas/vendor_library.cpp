#include "hip_blas/vendor_library.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <link.h>

#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <cstdlib>
#include <filesystem>

#include "hip_blas/hip_device.hpp"

namespace ksweep::plugin {
namespace {

std::vector<std::string> loaded_hip_runtimes() {
  std::vector<std::string> paths;
  const auto collect = [](dl_phdr_info* object, size_t, void* found) {
    if (std::filesystem::path(object->dlpi_name).filename().string().starts_with("libamdhip64"))
      static_cast<std::vector<std::string>*>(found)->emplace_back(object->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(collect, &paths);
  return paths;
}

}  // namespace

SharedLibrary open_vendor_library(const std::optional<std::string>& chosen, const std::vector<std::string>& usual) {
  SharedLibrary library(chosen, usual);
  if (is_nvidia_platform) {
    if (library.any_symbol("hipGetDeviceCount") == nullptr) return library;
    throw MissingLibrary(library.path() + " is built for AMD's GPUs");
  }
  if (library.any_symbol("cublasCreate_v2") != nullptr)
    throw Error(KSWEEP_UNSUPPORTED, library.path() + " is built for NVIDIA's GPUs");
  // Each runtime would have its own memory, streams and errors.
  if (const auto runtimes = loaded_hip_runtimes(); runtimes.size() > 1) {
    throw Error(KSWEEP_UNSUPPORTED,
                fmt::format("{} brings a second HIP runtime into the process ({}); use the libraries of the ROCm that "
                            "ksweep was built with, or build it with HIP_PATH set to theirs",
                            library.path(), fmt::join(runtimes, " and ")));
  }
  return library;
}

std::string file_version(const SharedLibrary& library) {
  const std::string name = std::filesystem::path(library.path()).filename();
  const size_t place = name.rfind(".so.");
  return place == std::string::npos ? "" : name.substr(place + 4);
}

bool is_before_rocm(const SharedLibrary& library, int rocm, int file_major) {
  if (const auto version = file_version(library); !version.empty())
    return std::strtol(version.c_str(), nullptr, 10) < file_major;
  if (is_nvidia_platform) return false;
  // Python's packages drop the version from the name. The runtime that the library shares with us has ROCm's.
  int runtime = 0;
  check(hipRuntimeGetVersion(&runtime), "hipRuntimeGetVersion");
  return runtime / 10'000'000 < rocm;
}

std::string library_behind(const SharedLibrary& library, const std::string& name) {
  auto* get_version = library.any_function<int(char*, size_t)>(boost::to_lower_copy(name) + "_get_version_string");
  std::array<char, 256> version{};
  if (get_version == nullptr || get_version(version.data(), version.size()) != 0) return "";
  return fmt::format(" over {} {}", name, version.data());
}

}  // namespace ksweep::plugin

#include "common/combined.hpp"
#include "common/with_queue.hpp"
#include "hip_blas/hip_queue.hpp"
#include "hip_blas/hip_runner.hpp"
#include "hip_blas/solver/vendor_solvers.hpp"
#include "hip_blas/vendor_blas.hpp"
#include "hip_blas/vendor_library.hpp"
#include "kernels/provider_choice.hpp"

namespace ksweep::plugin {
namespace {

std::unique_ptr<Provider> make_provider(HipDevice& device, const Settings& settings) {
  std::optional<SharedLibrary> blas;
  const auto make_vendor = [&](const std::optional<std::string>& name) {
    std::vector<std::string> usual;
    if (name != "cublas")
      usual = {"libhipblas.so", "libhipblas.so.3", "libhipblas.so.2", "libhipblas.so.1", "libhipblas.so.0"};
    if (name != "hipblas" && is_nvidia_platform)
      usual.insert(usual.end(), {"libcublas.so", "libcublas.so.13", "libcublas.so.12"});
    if (usual.empty()) throw MissingLibrary("cuBLAS needs an NVIDIA GPU");
    return make_vendor_blas(device, blas.emplace(open_vendor_library(settings.get("library"), usual)));
  };
  const auto make_runner = [&](const std::string& options) { return make_hip_runner(device, options); };
  auto first = choose_provider(settings, {{"hipBLAS", "cuBLAS"}, make_vendor, make_runner});
  return std::make_unique<Combined>(std::move(first), make_vendor_solvers(blas, settings));
}

}  // namespace
}  // namespace ksweep::plugin

const ksweep_plugin* ksweep_plugin_entry() {
  using namespace ksweep::plugin;
  static const Plugin<WithQueue<DeviceBackend<HipDevice, make_provider>, HipQueue>> plugin(
      "hip_blas", "BLAS on a GPU, through the HIP runtime",
      with_kernel_settings(
          {{"device", "its index, or a part of its name or gfx target (default: the first)"},
           {"provider", "hipblas, cublas, builtin or source (default: the first that is installed)"},
           {"library", "the path of hipBLAS or cuBLAS (default: the system's)"},
           {"solver", "the path of hipSOLVER or cuSOLVER, or none (default: the system's, to go with the library)"}}));
  return plugin.abi();
}

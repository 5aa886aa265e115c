#include "common/combined.hpp"
#include "common/with_queue.hpp"
#include "kernels/provider_choice.hpp"
#include "opencl_blas/clblast.hpp"
#include "opencl_blas/opencl_queue.hpp"
#include "opencl_blas/opencl_runner.hpp"

namespace ksweep::plugin {
namespace {

std::unique_ptr<Provider> make_provider(OpenClDevice& device, const Settings& settings) {
  const auto make_vendor = [&](const std::optional<std::string>& /*name*/) {
    return make_clblast(device, SharedLibrary(settings.get("library"), {"libclblast.so.1", "libclblast.so"}));
  };
  const auto make_runner = [&](const std::string& options) { return make_opencl_runner(device, options); };
  return std::make_unique<Combined>(choose_provider(settings, {{"CLBlast"}, make_vendor, make_runner}));
}

}  // namespace
}  // namespace ksweep::plugin

const ksweep_plugin* ksweep_plugin_entry() {
  using namespace ksweep::plugin;
  static const Plugin<WithQueue<DeviceBackend<OpenClDevice, make_provider>, OpenClQueue>> plugin(
      "opencl_blas", "BLAS on an OpenCL device",
      with_kernel_settings(
          {{"device", "its index, or a part of its name (default: the first GPU, or else the first device)"},
           {"guards", "pages, or only canaries (default: pages, if the device is the CPU)"},
           {"provider", "clblast, builtin or source (default: clblast if it is installed, or else builtin)"},
           {"library", "the path of CLBlast (default: the system's)"}}));
  return plugin.abi();
}

#include "opencl_blas/clblast.hpp"

namespace ksweep::plugin {
namespace {

std::unique_ptr<Provider> make_provider(OpenClDevice& device, const Settings& settings) {
  chosen_word(settings, "provider", {"clblast"});
  return make_clblast(device, SharedLibrary(settings.get("library"), {"libclblast.so.1", "libclblast.so"}));
}

}  // namespace
}  // namespace ksweep::plugin

const ksweep_plugin* ksweep_plugin_entry() {
  using namespace ksweep::plugin;
  static const Plugin<DeviceBackend<OpenClDevice, make_provider>> plugin(
      "opencl_blas", "BLAS on an OpenCL device",
      {{"device", "its index, or a part of its name (default: the first GPU, or else the first device)"},
       {"provider", "clblast"},
       {"library", "the path of CLBlast (default: the system's)"}});
  return plugin.abi();
}

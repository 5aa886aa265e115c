#include "common/combined.hpp"
#include "common/with_queue.hpp"
#include "hip_blas/hip_queue.hpp"
#include "hip_blas/hip_runner.hpp"
#include "hip_blas/hip_staging.hpp"
#include "hip_blas/shared_memory_poison.hpp"
#include "hip_blas/solver/vendor_solvers.hpp"
#include "hip_blas/vendor_blas.hpp"
#include "hip_blas/vendor_library.hpp"
#include "kernels/provider_choice.hpp"

namespace ksweep::plugin {
namespace {

class HipProviders : public Combined {
 public:
  HipProviders(HipDevice& device, bool is_vendor, std::unique_ptr<Provider> blas, std::unique_ptr<Provider> solvers)
      : Combined(std::move(blas), std::move(solvers)), device_(&device), is_vendor_(is_vendor) {
    if (device.why_unguarded().empty()) return;
    const auto earlier = Combined::describe().fallback;
    set_fallback(earlier + (earlier.empty() ? "" : "; ") + "canaries and no guard pages, since " +
                 device.why_unguarded());
  }

  // cuBLAS's manual asks for more than one element in two cases: int8, and narrow types in a batch of pointers.
  size_t alignment(const Call& call, const ksweep_operand& operand) override {
    const size_t stated = Combined::alignment(call, operand);
    if (!is_vendor_ || !is_nvidia_platform || !call.has("separateD")) return stated;
    const size_t input_bytes = element_size(call.operand("A").type);
    return input_bytes < 4 && call.text("batching") == "pointers" ? 16 : input_bytes == 1 ? 4 : stated;
  }

  void prepare(const Call& call) override {
    Combined::prepare(call);
    if (is_vendor_ || device_->guarding() == KSWEEP_GUARDING_EXACT) return;
    if (!poison_) poison_.emplace(*device_);
    poison_->spread();
  }

 private:
  HipDevice* device_;
  bool is_vendor_;
  std::optional<SharedMemoryPoison> poison_;
};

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
  return std::make_unique<HipProviders>(device, blas.has_value(), std::move(first),
                                        make_vendor_solvers(blas, settings));
}

}  // namespace
}  // namespace ksweep::plugin

const ksweep_plugin* ksweep_plugin_entry() {
  using namespace ksweep::plugin;
  static const Plugin<WithStaging<WithQueue<DeviceBackend<HipDevice, make_provider>, HipQueue>>> plugin(
      "hip_blas", "BLAS on a GPU, through the HIP runtime",
      with_kernel_settings(
          {{"device", "its index, or a part of its name or gfx target (default: the first)"},
           {"guards", "pages, or only canaries (default: pages)"},
           {"provider", "hipblas, cublas, builtin or source (default: the first that is installed)"},
           {"library", "the path of hipBLAS or cuBLAS (default: the system's)"},
           {"solver", "the path of hipSOLVER or cuSOLVER, or none (default: the system's, to go with the library)"}}));
  return plugin.abi();
}

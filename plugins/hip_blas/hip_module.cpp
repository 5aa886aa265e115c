#include "hip_blas/hip_module.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/shared_library.hpp"

namespace ksweep::plugin {
namespace {

// On NVIDIA, HIP's module calls are the driver's under other names. The driver is opened at run time, so that the
// plugin also loads on a machine that has none.
struct ModuleCalls {
#ifdef __HIP_PLATFORM_NVIDIA__
  SharedLibrary driver{std::nullopt, {"libcuda.so.1"}};
  decltype(&cuModuleLoadData) load = driver.any_function<decltype(cuModuleLoadData)>("cuModuleLoadData");
  decltype(&cuModuleUnload) unload = driver.any_function<decltype(cuModuleUnload)>("cuModuleUnload");
  decltype(&cuModuleGetFunction) find = driver.any_function<decltype(cuModuleGetFunction)>("cuModuleGetFunction");
  decltype(&cuLaunchKernel) launch = driver.any_function<decltype(cuLaunchKernel)>("cuLaunchKernel");
  decltype(&cuFuncSetAttribute) set = driver.any_function<decltype(cuFuncSetAttribute)>("cuFuncSetAttribute");

  // A kernel gets more than 48 KiB only if it asks.
  int allow_shared_bytes(hipFunction_t function, int bytes) const {
    return set(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes);
  }
#else
  decltype(&hipModuleLoadData) load = hipModuleLoadData;
  decltype(&hipModuleUnload) unload = hipModuleUnload;
  decltype(&hipModuleGetFunction) find = hipModuleGetFunction;
  decltype(&hipModuleLaunchKernel) launch = hipModuleLaunchKernel;

  static int allow_shared_bytes(hipFunction_t /*function*/, int /*bytes*/) { return 0; }
#endif
};

const ModuleCalls& calls() {
  static const ModuleCalls found;
  return found;
}

}  // namespace

HipModule::HipModule(const std::string& code, std::string symbol) : symbol_(std::move(symbol)) {
  hipModule_t module = nullptr;
  if (const int status = calls().load(&module, code.data()); status != 0)
    throw Error(KSWEEP_FAILED, "hipModuleLoadData failed", status);
  module_.reset(module, [](hipModule_t loaded) { static_cast<void>(calls().unload(loaded)); });
  find_function();
}

HipModule::HipModule(const HipModule& loaded, std::string symbol)
    : symbol_(std::move(symbol)), module_(loaded.module_) {
  find_function();
}

void HipModule::find_function() {
  if (calls().find(&function_, module_.get(), symbol_.c_str()) != 0)
    throw Error(KSWEEP_FAILED, fmt::format("the source has no __global__ function named {}", symbol_));
}

void HipModule::allow_shared_bytes(size_t bytes) {
  if (bytes <= allowed_shared_bytes_) return;
  if (const int status = calls().allow_shared_bytes(function_, static_cast<int>(bytes)); status != 0) {
    throw Error(KSWEEP_FAILED,
                fmt::format("the kernel {} cannot have {} bytes of dynamic shared memory", symbol_, bytes), status);
  }
  allowed_shared_bytes_ = bytes;
}

void HipModule::launch(const Extents& groups, const Extents& group_size, void** arguments, size_t shared_bytes) const {
  const int status = calls().launch(function_, groups[0], groups[1], groups[2], group_size[0], group_size[1],
                                    group_size[2], shared_bytes, nullptr, arguments, nullptr);
  if (status == 0) return;
  throw Error(KSWEEP_FAILED,
              fmt::format("the kernel {} cannot be launched as {} groups of {}", symbol_, fmt::join(groups, " x "),
                          fmt::join(group_size, " x ")),
              status);
}

}  // namespace ksweep::plugin

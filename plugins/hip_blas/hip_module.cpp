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
  using ParameterInfo = int(hipFunction_t, size_t index, size_t* offset, size_t* size);
  ParameterInfo* parameter = driver.any_function<ParameterInfo>("cuFuncGetParamInfo");
#else
  decltype(&hipModuleLoadData) load = hipModuleLoadData;
  decltype(&hipModuleUnload) unload = hipModuleUnload;
  decltype(&hipModuleGetFunction) find = hipModuleGetFunction;
  decltype(&hipModuleLaunchKernel) launch = hipModuleLaunchKernel;
  int (*parameter)(hipFunction_t, size_t, size_t*, size_t*) = nullptr;
#endif
};

const ModuleCalls& calls() {
  static const ModuleCalls found;
  return found;
}

}  // namespace

void HipModule::Unload::operator()(hipModule_t module) const { static_cast<void>(calls().unload(module)); }

HipModule::HipModule(const std::string& code, std::string entry) : entry_(std::move(entry)) {
  hipModule_t module = nullptr;
  if (const int status = calls().load(&module, code.data()); status != 0)
    throw Error(KSWEEP_FAILED, "hipModuleLoadData failed", status);
  module_.reset(module);
  if (calls().find(&function_, module, entry_.c_str()) != 0)
    throw Error(KSWEEP_FAILED, fmt::format("the source has no extern \"C\" kernel named {}", entry_));
  if (calls().parameter == nullptr) return;
  auto& sizes = parameter_sizes_.emplace();
  for (size_t offset = 0, size = 0; calls().parameter(function_, sizes.size(), &offset, &size) == 0;)
    sizes.push_back(size);
}

void HipModule::check_arguments(const std::vector<size_t>& sizes) const {
  if (!parameter_sizes_ || sizes == *parameter_sizes_) return;
  throw Error(KSWEEP_FAILED, fmt::format("the kernel {} has parameters of {} bytes, and is given arguments of {}",
                                         entry_, fmt::join(*parameter_sizes_, ", "), fmt::join(sizes, ", ")));
}

void HipModule::launch(const Extents& groups, const Extents& group_size, void** arguments) const {
  const int status = calls().launch(function_, groups[0], groups[1], groups[2], group_size[0], group_size[1],
                                    group_size[2], 0, nullptr, arguments, nullptr);
  if (status == 0) return;
  throw Error(KSWEEP_FAILED,
              fmt::format("the kernel {} cannot be launched as {} groups of {}", entry_, fmt::join(groups, " x "),
                          fmt::join(group_size, " x ")),
              status);
}

}  // namespace ksweep::plugin

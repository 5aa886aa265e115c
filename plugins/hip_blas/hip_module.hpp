#pragma once

#include "hip_blas/hip_device.hpp"
#include "kernels/plan.hpp"

namespace ksweep::plugin {

// A compiled kernel, loaded on the current device. Its members throw Error.
class HipModule {
 public:
  HipModule(const std::string& code, std::string symbol);
  // Another kernel of the code that is loaded already.
  HipModule(const HipModule& loaded, std::string symbol);

  // Must come before a launch with this much dynamic shared memory.
  void allow_shared_bytes(size_t bytes);
  void launch(const Extents& groups, const Extents& group_size, void** arguments, size_t shared_bytes = 0) const;

 private:
  void find_function();

  std::string symbol_;
  std::shared_ptr<std::remove_pointer_t<hipModule_t>> module_;
  hipFunction_t function_ = nullptr;
  size_t allowed_shared_bytes_ = 0;
};

}  // namespace ksweep::plugin

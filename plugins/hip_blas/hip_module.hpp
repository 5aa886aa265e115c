#pragma once

#include "hip_blas/hip_device.hpp"
#include "kernels/plan.hpp"

namespace ksweep::plugin {

// A compiled kernel, loaded on the current device. Its members throw Error.
class HipModule {
 public:
  HipModule(const std::string& code, std::string entry);

  // Compares the sizes of arguments with those of the parameters, where the platform can tell them.
  void check_arguments(const std::vector<size_t>& sizes) const;
  void launch(const Extents& groups, const Extents& group_size, void** arguments) const;

 private:
  struct Unload {
    void operator()(hipModule_t module) const;
  };

  std::string entry_;
  std::unique_ptr<std::remove_pointer_t<hipModule_t>, Unload> module_;
  hipFunction_t function_ = nullptr;
  std::optional<std::vector<size_t>> parameter_sizes_;
};

}  // namespace ksweep::plugin

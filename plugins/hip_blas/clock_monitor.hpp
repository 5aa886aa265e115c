#pragma once

#include "common/shared_library.hpp"
#include "hip_blas/hip_runtime.hpp"

namespace ksweep::plugin {

// Asks NVML, which comes with NVIDIA's driver, whether a GPU is throttled. It changes none of the GPU's settings.
class ClockMonitor {
 public:
  explicit ClockMonitor(const hipDeviceProp_t& properties);

  // The share of its full clock speed that power or heat leave the GPU at this moment. 1 if that cannot be learnt.
  double clock_share() const;

 private:
  using ClockQuery = int(void* device, int clock, unsigned* megahertz);
  using ReasonsQuery = int(void* device, uint64_t* reasons);

  void* device_ = nullptr;
  ClockQuery* clock_now_ = nullptr;
  ReasonsQuery* reasons_ = nullptr;
  unsigned full_megahertz_ = 0;  // 0 unless the rest is there
};

}  // namespace ksweep::plugin

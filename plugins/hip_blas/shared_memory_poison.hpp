#pragma once

#include "hip_blas/hip_module.hpp"

namespace ksweep::plugin {

// Shared memory keeps what the previous kernel left there, which is usually harmless. Once it is full of NaN, a kernel
// that uses a part which it has not written is wrong every time.
class SharedMemoryPoison {
 public:
  // Both throw Error.
  explicit SharedMemoryPoison(const HipDevice& device);
  void spread() const;

 private:
  HipModule module_;
  int64_t groups_;
};

}  // namespace ksweep::plugin

// gemm's options beyond BLAS, for a device's library. Such libraries have batches, but neither a separate D nor
// conjugation without transposition. Those two are made by changing operands on the host, so their times mean little.
#pragma once

#include "common/blas_call.hpp"

namespace ksweep::plugin {

// What the plugin composes is accepted but not swept, since it would not test the library.
std::vector<Option> library_gemm_options();

// Whether the call is more than the plain gemm of BLAS.
bool is_extended_gemm(const Call& call);

// A call as the library takes it: by columns, with C in place.
class LibraryGemm {
 public:
  struct Matrix {
    const ksweep_operand* operand;
    int64_t leading;
    BlasFlag transposition = BlasFlag::as_is;
    bool needs_conjugating = false;

    // In a strided batch, from `prepare` on.
    int64_t stride() const { return operand->batch_count > 1 ? operand->batch_offsets[1] : 0; }
  };

  explicit LibraryGemm(const Call& call);

  // Calls `library` between the changes that stand in for what it lacks. It must have ended when `wait` returns.
  void run(DeviceMemory& memory, const std::function<void()>& library, const std::function<void()>& wait) const;

  Matrix a;
  Matrix b;
  Matrix c;
  int64_t m;
  int64_t n;
  int64_t k;
  int64_t batch;
  bool by_pointers;

 private:
  const ksweep_operand* old_c_;  // null unless it must be copied to `c`
};

}  // namespace ksweep::plugin

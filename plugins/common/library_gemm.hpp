// gemm's options beyond BLAS, for a device's library. Such libraries have batches, but neither a separate D nor
// conjugation without transposition. Those two are made by changing operands on the host, so their times mean little.
#pragma once

#include "common/blas_call.hpp"

namespace ksweep::plugin {

// Whether the function has this option, and it is true.
bool is_set(const Call& call, const char* option);

// Adds conjA, conjB and separateD if the routine has them. They are accepted but not swept, since they would test the
// plugin rather than the library.
std::vector<Option> with_gemm_extras(const Signature& routine, std::vector<Option> options);
// conjA, conjB and separateD, and the options of strided and pointer batches.
std::vector<Option> library_gemm_options();

// Whether the call sets conjA, conjB or separateD.
bool has_gemm_extras(const Call& call);
// Whether the call is more than the plain gemm of BLAS.
bool is_extended_gemm(const Call& call);

// For Backend::composition: "cgemm, with A conjugated on the host". Empty unless it is a gemm that needs such a change.
std::string gemm_composition(const Call& call, const std::string& library_calls);

// Throws Error if A and B are one matrix, which cannot then be conjugated in place.
void require_composable_gemm(const Call& call);

// A call as the library takes it: by columns, with C in place.
class LibraryGemm {
 public:
  struct Matrix {
    const ksweep_operand* operand = nullptr;
    int64_t leading = 0;
    BlasFlag transposition = BlasFlag::as_is;
    bool needs_conjugating = false;

    // The distance between the members of a strided batch. It is not known before `prepare`.
    int64_t stride() const { return operand->batch_count > 1 ? operand->batch_offsets[1] : 0; }
  };

  explicit LibraryGemm(const Call& call);

  // In the order of Fortran's gemm.
  std::vector<BlasArgument> arguments(const Call& call) const;

  // Copies and conjugates operands as needed, calls `library`, and restores them. `wait` must wait for the device.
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

#pragma once

#include "common/foreign_call.hpp"
#include "common/library_gemm.hpp"
#include "hip_blas/hip_device.hpp"
#include "hip_blas/vendor_dialect.hpp"
#include "signatures/gemm_types.hpp"

namespace ksweep::plugin {

// The gemms that go through gemmEx.
inline const auto mixed_gemms = [] {
  std::vector<const char*> names;
  for (const auto& gemm : gemm_types) {
    if (!gemm.is_standard()) names.push_back(gemm.name.data());
  }
  return names;
}();

// Throws Error for what cuBLAS's manual rules out.
void require_cublas_alignment(const Call& call);

// The arguments of an extended or mixed-precision gemm, after the handle.
class VendorGemm {
 public:
  // `pointers` is where a batch's addresses go.
  VendorGemm(const Call& call, const Dialect& dialect, DeviceTable& pointers, ForeignCall& into);
  VendorGemm(const VendorGemm&) = delete;
  VendorGemm& operator=(const VendorGemm&) = delete;

  // As Dialect takes it: "sgemmStridedBatched", "gemmEx".
  const std::string& function() const { return function_; }
  const LibraryGemm& form() const { return form_; }

 private:
  LibraryGemm form_;
  std::string function_;
  alignas(16) std::array<std::array<double, 2>, 2> scalars_{};  // in the compute type, aligned as a double2 must be
};

}  // namespace ksweep::plugin

#pragma once

#include "common/foreign_call.hpp"
#include "common/library_gemm.hpp"
#include "hip_blas/hip_device.hpp"
#include "hip_blas/vendor_dialect.hpp"

namespace ksweep::plugin {

inline constexpr std::array mixed_gemms{"hgemm", "gemm_hhs", "gemm_hss", "gemm_bbs", "gemm_bss", "gemm_i8ii"};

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

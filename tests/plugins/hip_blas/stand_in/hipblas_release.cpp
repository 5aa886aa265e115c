// What differs between the releases of hipBLAS. ROCM is defined as 5, 6 or 7.
#include "hipblas.hpp"

namespace stand_in {

const int rocm = ROCM;

EXPORTED int rocblas_get_version_string(char* to, size_t size) {
  return copy_version(to, size, ROCM == 5 ? "3.1.0.stand-in" : ROCM == 6 ? "4.2.0.stand-in" : "5.0.0.stand-in");
}

#define GEMM_EX(suffix, body)                                          \
  ENTRY(hipblasGemmEx##suffix, 's', body(call, Form::single))          \
  ENTRY(hipblasGemmBatchedEx##suffix, 's', body(call, Form::pointers)) \
  ENTRY(hipblasGemmStridedBatchedEx##suffix, 's', body(call, Form::strided))

#if ROCM >= 7
GEMM_EX(, gemm_ex)
#else
static void refuse_new_types(Call& /*call*/, Form /*form*/) { require(false, "this gemmEx takes hipblasDatatype_t"); }
GEMM_EX(, refuse_new_types)
#endif
#if ROCM == 6
GEMM_EX(_v2, gemm_ex)
#endif

}  // namespace stand_in

// The types of each gemm, in the usual precisions and the mixed ones. All of them have sgemm's parameters.
#pragma once

#include <array>
#include <string_view>

#include "ksweep/element_type.hpp"

namespace ksweep {

struct GemmTypes {
  std::string_view name;
  ksweep_type input;    // of A and B
  ksweep_type output;   // of C and D
  ksweep_type compute;  // of alpha, beta and the sums

  // Whether BLAS has it.
  constexpr bool is_standard() const { return element_type(input).part_bytes >= sizeof(float); }
};

inline constexpr auto gemm_types = std::to_array<GemmTypes>({
    {"sgemm", KSWEEP_TYPE_F32, KSWEEP_TYPE_F32, KSWEEP_TYPE_F32},
    {"dgemm", KSWEEP_TYPE_F64, KSWEEP_TYPE_F64, KSWEEP_TYPE_F64},
    {"cgemm", KSWEEP_TYPE_C32, KSWEEP_TYPE_C32, KSWEEP_TYPE_C32},
    {"zgemm", KSWEEP_TYPE_C64, KSWEEP_TYPE_C64, KSWEEP_TYPE_C64},
    {"hgemm", KSWEEP_TYPE_F16, KSWEEP_TYPE_F16, KSWEEP_TYPE_F16},
    {"gemm_hhs", KSWEEP_TYPE_F16, KSWEEP_TYPE_F16, KSWEEP_TYPE_F32},
    {"gemm_hss", KSWEEP_TYPE_F16, KSWEEP_TYPE_F32, KSWEEP_TYPE_F32},
    {"gemm_bbs", KSWEEP_TYPE_BF16, KSWEEP_TYPE_BF16, KSWEEP_TYPE_F32},
    {"gemm_bss", KSWEEP_TYPE_BF16, KSWEEP_TYPE_F32, KSWEEP_TYPE_F32},
    {"gemm_i8ii", KSWEEP_TYPE_I8, KSWEEP_TYPE_I32, KSWEEP_TYPE_I32},
});

// Null if no gemm has these types.
constexpr const GemmTypes* find_gemm(ksweep_type input, ksweep_type output, ksweep_type compute) {
  for (const auto& gemm : gemm_types) {
    if (gemm.input == input && gemm.output == output && gemm.compute == compute) return &gemm;
  }
  return nullptr;
}

// The narrowest type of BLAS that holds every value of this one.
constexpr ksweep_type widened_for_blas(ksweep_type abi) {
  const ElementType& type = element_type(abi);
  for (const auto& gemm : gemm_types) {
    const ElementType& wide = element_type(gemm.input);
    if (gemm.is_standard() && wide.parts == type.parts && wide.digits >= type.digits) return wide.abi;
  }
  throw UnsupportedType(type, "BLAS");
}

}  // namespace ksweep

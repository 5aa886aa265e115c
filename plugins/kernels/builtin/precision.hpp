#pragma once

#include <array>
#include <string_view>

#include "common/element_size.hpp"

namespace ksweep::plugin {

// The types of one gemm. The other functions take those of the gemm with their letter.
struct Precision {
  std::string_view gemm;
  ksweep_type input;
  ksweep_type output;
  ksweep_type sums;

  constexpr int64_t parts() const { return is_complex(sums) ? 2 : 1; }
  constexpr int64_t real_bytes() const { return static_cast<int64_t>(element_size(real_type(sums))); }
  constexpr bool is_standard() const { return input == sums; }
};

inline constexpr std::array<Precision, 10> precisions{{
    {"sgemm", KSWEEP_TYPE_F32, KSWEEP_TYPE_F32, KSWEEP_TYPE_F32},
    {"dgemm", KSWEEP_TYPE_F64, KSWEEP_TYPE_F64, KSWEEP_TYPE_F64},
    {"cgemm", KSWEEP_TYPE_C32, KSWEEP_TYPE_C32, KSWEEP_TYPE_C32},
    {"zgemm", KSWEEP_TYPE_C64, KSWEEP_TYPE_C64, KSWEEP_TYPE_C64},
    {"hgemm", KSWEEP_TYPE_F16, KSWEEP_TYPE_F16, KSWEEP_TYPE_F32},
    {"gemm_hhs", KSWEEP_TYPE_F16, KSWEEP_TYPE_F16, KSWEEP_TYPE_F32},
    {"gemm_hss", KSWEEP_TYPE_F16, KSWEEP_TYPE_F32, KSWEEP_TYPE_F32},
    {"gemm_bbs", KSWEEP_TYPE_BF16, KSWEEP_TYPE_BF16, KSWEEP_TYPE_F32},
    {"gemm_bss", KSWEEP_TYPE_BF16, KSWEEP_TYPE_F32, KSWEEP_TYPE_F32},
    {"gemm_i8ii", KSWEEP_TYPE_I8, KSWEEP_TYPE_I32, KSWEEP_TYPE_I32},
}};

}  // namespace ksweep::plugin

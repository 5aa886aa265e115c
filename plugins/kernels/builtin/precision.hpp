#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "signatures/gemm_types.hpp"

namespace ksweep::plugin {

// The types of one gemm. The other functions take those of the gemm with their letter.
struct Precision {
  std::string_view gemm;
  ksweep_type input;
  ksweep_type output;
  ksweep_type sums;

  constexpr int64_t parts() const { return element_type(sums).parts; }
  constexpr int64_t real_bytes() const { return static_cast<int64_t>(element_type(sums).part_bytes); }
  constexpr bool is_standard() const { return input == sums; }
};

// The kernels sum in single precision at least, even for hgemm.
inline constexpr auto precisions = [] {
  std::array<Precision, gemm_types.size()> all{};
  std::ranges::transform(gemm_types, all.begin(), [](const GemmTypes& gemm) {
    const ksweep_type sums = element_type(gemm.compute).is_integer ? gemm.compute : widened_for_blas(gemm.compute);
    return Precision{gemm.name, gemm.input, gemm.output, sums};
  });
  return all;
}();

}  // namespace ksweep::plugin

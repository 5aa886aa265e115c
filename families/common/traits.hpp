// Ways in which honest libraries differ from reference BLAS and LAPACK. They fail only under --strict.
#pragma once

#include <string_view>

namespace ksweep::trait {

inline constexpr std::string_view zero_alpha = "alpha = 0 does not hide NaN or Inf in the inputs";
inline constexpr std::string_view zero_scaling = "scaling NaN or Inf by zero gives zero";
inline constexpr std::string_view zero_times_infinity = "NaN or Inf spreads through the zeros of a structured matrix";
inline constexpr std::string_view negative_increment = "a negative increment walks the vector instead of returning";
inline constexpr std::string_view empty_product = "y is scaled by beta even if the matrix is empty";
inline constexpr std::string_view nan_misleads_search = "beside a NaN, neither it nor the best number is chosen";

// These are excused only if the backend declares them.
inline constexpr std::string_view any_tie = "of equal elements, another than the first is chosen";
inline constexpr std::string_view flushes_subnormals = "subnormal numbers are flushed to zero";
inline constexpr std::string_view cuts_subnormal_products = "products of subnormal 16-bit numbers lose their low bits";
inline constexpr std::string_view unscaled_norm = "nrm2 overflows or underflows where the squares do";
inline constexpr std::string_view forward_norm = "nrm2 is 0 if the increment is negative";
inline constexpr std::string_view reads_imaginary_diagonal = "the imaginary parts of a Hermitian diagonal are read";
inline constexpr std::string_view assumes_full_rank = "gels does not report a matrix that lacks full rank";

}  // namespace ksweep::trait

// Exact sums that stay within 16 bits would pass a backend that adds in 16 bits when it was asked for 32. So the first
// term is made large and the last cancels it: a narrow sum that holds either is even, whatever the true one is.
#pragma once

#include <algorithm>
#include <cmath>

#include "families/common/product/equation.hpp"

namespace ksweep {

// The size of those two terms. It is 0 if the sums are no wider than the data, or if no third term is left.
inline double cancelling_term(const ElementType& data, const ElementType& sums, int64_t terms) {
  constexpr int half_digits = 11;  // sums of bfloat16 may be kept in half precision too
  if (sums.is_integer || sums.digits <= data.digits || terms < 3) return 0;
  return std::ldexp(1.0, std::max(data.digits, half_digits) + 1);
}

// Puts them into a product of two full matrices from fill_exactly, and makes its first sum odd.
void add_cancelling_terms(const Term& product, OperandValues inputs, const ElementType& sums, RandomStream& rng);

}  // namespace ksweep

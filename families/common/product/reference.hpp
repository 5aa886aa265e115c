#pragma once

#include <vector>

#include "families/common/product/equation.hpp"

namespace ksweep {

struct Tolerance {
  const ElementType* sums = nullptr;  // the type in which the library adds
  bool exact = false;
  bool errors_correlate = false;
  bool has_nonfinite_input = false;
  bool flushes_subnormals = false;
  bool reads_imaginary_diagonal = false;   // so the NaN that is put there may reach the output's diagonal
  const ElementType* scaled_in = nullptr;  // if the finished sums are scaled and added in a narrower type than that
  double term_error = 0;                   // relative; for terms whose factors the library has rounded
};

// Compares an output, element by element, with the equation computed in a wider precision. That takes O(n³), so exact
// outputs come here only for the rows that are known to be wrong.
Verdict compare_with_reference(const Equation& equation, OperandValues inputs, const Elements& output,
                               const Tolerance& tolerance, const std::vector<int64_t>* suspect_rows = nullptr);

}  // namespace ksweep

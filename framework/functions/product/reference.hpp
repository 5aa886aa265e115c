#pragma once

#include <vector>

#include "functions/product/equation.hpp"

namespace ksweep {

struct Tolerance {
  const ElementType* sums = nullptr;  // the type in which the library adds
  bool exact = false;
  bool errors_correlate = false;
  bool has_nonfinite_input = false;
  bool flushes_subnormals = false;
};

// Compares an output, element by element, with the equation computed in a wider precision. That takes O(n³), so exact
// outputs come here only for the rows that are known to be wrong.
Verdict compare_with_reference(const Equation& equation, OperandValues inputs, const Elements& output,
                               const Tolerance& tolerance, const std::vector<int64_t>* suspect_rows = nullptr);

}  // namespace ksweep

// Inputs for a reduction, in which each element has a say in the result and no order of folding overflows.
#pragma once

#include "families/tensor/operators.hpp"
#include "operands/data_source.hpp"

namespace ksweep::tensor {

// Folds op(A) along each column of A's compact form.
struct Fold {
  Types types;
  Unary op;
  Binary join;
};

// Integers whose folds need no rounding and are no larger than `room`. Returns false if there are none.
bool fill_for_exact_folds(const Fold& fold, const Elements& tensor, double room, DataSource& source);
// `exponent` is that of sums, minima and maxima.
void fill_for_inexact_folds(const Fold& fold, const Elements& tensor, int exponent, DataSource& source);

}  // namespace ksweep::tensor

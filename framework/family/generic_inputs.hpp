#pragma once

#include "function/meaning.hpp"

namespace ksweep {

// Fills the inputs with the source's kind of data, for a function of which nothing is known but its types. Extreme
// magnitudes stop where a long sum of products of two inputs would leave the range of the compute type.
void fill_generic_inputs(OperandValues inputs, const ElementType& compute_type, DataSource& source);

}  // namespace ksweep

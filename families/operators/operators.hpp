// Each of these declares the operands and the meaning of a case. docs/operators.md derives their error bounds.
#pragma once

#include "function/problem.hpp"

namespace ksweep::operators {

void describe_softmax(Problem& problem);
void describe_layer_norm(Problem& problem);
void describe_rms_norm(Problem& problem);
void describe_attention(Problem& problem);

}  // namespace ksweep::operators

#pragma once

#include "function/problem.hpp"

namespace ksweep::tensor {

void describe_contraction(Problem& problem);

}  // namespace ksweep::tensor

#pragma once

#include "function/problem.hpp"

namespace ksweep::tensor {

void describe_reduction(Problem& problem);

}  // namespace ksweep::tensor

#pragma once

#include "functions/problem.hpp"

namespace ksweep::tensor {

void describe_reduction(Problem& problem);

}  // namespace ksweep::tensor

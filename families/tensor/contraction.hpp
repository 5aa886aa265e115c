#pragma once

#include "functions/problem.hpp"

namespace ksweep::tensor {

void describe_contraction(Problem& problem);

}  // namespace ksweep::tensor

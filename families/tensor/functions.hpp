#pragma once

#include "functions/function.hpp"

namespace ksweep::tensor {

void add_functions(std::vector<Function>& functions);

}  // namespace ksweep::tensor

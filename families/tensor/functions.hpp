#pragma once

#include "function/function.hpp"

namespace ksweep::tensor {

void add_functions(std::vector<Function>& functions);

}  // namespace ksweep::tensor

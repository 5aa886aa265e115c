#pragma once

#include <vector>

#include "function/problem.hpp"

namespace ksweep::blas {

// gemm in all its forms: every precision, mixed ones, batches, conjugation, and a separate output.
void add_gemms(std::vector<Function>& functions);

}  // namespace ksweep::blas

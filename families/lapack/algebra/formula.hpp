#pragma once

#include "families/lapack/algebra/linear_map.hpp"
#include "function/check_log.hpp"

namespace ksweep::lapack {

// A map gets its elements if it is small, or is not made of others.
std::vector<Formula> formulas_of(std::span<const LinearMap> maps);

}  // namespace ksweep::lapack

#pragma once

#include "families/lapack/algebra/linear_map.hpp"
#include "function/check_log.hpp"

namespace ksweep::lapack {

// A map that is not made of others is given by its elements.
std::vector<Formula> formulas_of(std::span<const LinearMap> maps);

}  // namespace ksweep::lapack

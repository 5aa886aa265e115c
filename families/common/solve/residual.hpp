// Clears systems by their residuals, which take one product in the library's own precision. Substitution in a wider one
// takes thirty times as long.
//
// The errors of a system with the residual r are at most M⁻¹|r|, in the terms of substitution.hpp. So they are within
// their bounds if each |r| is at most a sum's rounding times D·z, which is |alpha·b| plus the row's other magnitudes
// times z. The rounding of the residual itself is taken from that limit, at its worst.
#pragma once

#include <vector>

#include "families/common/solve/substitution.hpp"

namespace ksweep {

// For each system, whether it may have an element beyond its bound. The triangle must be diagonally dominant, with a
// diagonal of about one size, and have at least 8 rows.
std::vector<char> find_suspect_systems(const Systems& systems, const Solution& solution,
                                       const SolveTolerance& tolerance);

}  // namespace ksweep

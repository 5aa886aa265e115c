// With M the triangle's comparison matrix, D its diagonal and z = M⁻¹|alpha·b|, substitution errs by at most a sum's
// rounding times M⁻¹·D·z, and so to first order does multiplying by inverted blocks (Higham, "Accuracy and Stability of
// Numerical Algorithms", 2nd ed., chapters 8 and 14).
#pragma once

#include <span>

#include "families/common/solve/systems.hpp"
#include "function/error_bound.hpp"

namespace ksweep {

struct SolveTolerance {
  SumBound rounding;
  double lost_in_underflow;
};

// Solves some of the systems again in a wider precision, and compares each element with its bound. The regions are
// whole columns.
Tally compare_with_substitution(const Systems& systems, const Solution& solution, const SolveTolerance& tolerance,
                                std::span<const Region> regions);

}  // namespace ksweep

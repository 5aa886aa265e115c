// Clears rows of many residuals at once, by their weighted sums over groups of systems, as product/screen.hpp does for
// a product. A row's sums are held against the least limit in that row, so this works only if its right-hand sides are
// of about one size. The inputs of large solves are made that way.
#pragma once

#include <vector>

#include "families/common/solve/substitution.hpp"

namespace ksweep {

// Whether the systems are so large and so many that a screen pays.
bool is_worth_screening(const Systems& systems);

// Gives all the sides of each row one binary exponent, from 0 down to -7 as the rows go, and then multiplies them by
// 2^exponent. Small sides beside large unknowns are what shows a solve's sums to be too coarse.
void even_out_sides(const Systems& systems, int exponent, RandomStream& rng);

// The parts of the systems from `first` to `end` in which a residual may be beyond its limit (residual.hpp).
std::vector<Region> screen_residuals(const Systems& systems, const Solution& solution, const SolveTolerance& tolerance,
                                     int64_t first, int64_t end);

}  // namespace ksweep

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "operands/elements.hpp"

namespace ksweep {

inline constexpr size_t sketch_sum_count = 4;
// Unchecked answers must share half their digits, and in any type lie this close. It is five roundings to bfloat16 at
// their worst, and leaves an error of 3% outside even after two such roundings.
inline constexpr double widest_sketch_tolerance = 0.02;

// A few numbers that stand for inexact outputs: their norm, a relative tolerance, and four sums with random signs. Two
// honest backends' sums differ by less than the tolerance times the norm.
//
// `squared_bounds` is the sum of the squares of the elements' error bounds. Without it no check has seen the elements,
// and a fault in a few would vanish in those sums. So pairs of numbers follow, each an interval for some measure of a
// part of one output. Two honest backends' intervals overlap.
std::vector<double> sketch_of(std::span<const Elements> outputs, std::optional<double> squared_bounds);

}  // namespace ksweep

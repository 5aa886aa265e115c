#pragma once

#include <optional>
#include <span>
#include <vector>

#include "operands/elements.hpp"

namespace ksweep {

// A few numbers that stand for inexact outputs: their norm, a relative tolerance, and four sums with random signs. Two
// honest backends' sums differ by less than the tolerance times the norm.
//
// `squared_bounds` is the sum of the squares of the elements' error bounds. Without it no check has seen the elements,
// and a fault in a few would vanish in those sums. So pairs of numbers follow, each an interval for some measure of a
// part of one output. Two honest backends' intervals overlap.
std::vector<double> sketch_of(std::span<const Elements> outputs, std::optional<double> squared_bounds);

// None if the sketches show neither. `are_checked`: both answers passed a check.
std::optional<bool> sketches_agree(std::span<const double> left, std::span<const double> right, bool are_checked);

}  // namespace ksweep

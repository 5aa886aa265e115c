#pragma once

#include <optional>
#include <span>
#include <vector>

#include "operands/elements.hpp"

namespace ksweep {

// A few numbers that stand for inexact outputs: their norm, a relative tolerance, and four sums with random signs. Two
// honest backends' sums differ by less than the tolerance times the norm.
//
// `squared_bounds` is the sum of the squares of the elements' error bounds. Without it, half the digits must agree.
std::vector<double> sketch_of(std::span<const Elements> outputs, std::optional<double> squared_bounds);

}  // namespace ksweep

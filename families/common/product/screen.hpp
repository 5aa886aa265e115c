// Finds, at a small part of the cost of a reference, where an inexact product could have an element beyond its bound.
//
// The columns are put into groups. For a group with random weights r, C·r - A·(B·r) is in each row a weighted sum of
// the errors of that row's elements. Honest errors are about 0.4 / sqrt(K) of their bounds and of random sign, so
// in a group that is narrow enough their sum is far below any one element's bound, and one error of that size stands
// out. Rows are cleared only if all their sums are below half of the least bound that one of their elements can have.
//
// To stay hidden, an error beyond its bound would need the others in its group to cancel half of it. Three things rule
// that out. Each column is in two groups, which share no other column, so that two or three wrong elements in a row
// cannot cancel each other. The groups are so narrow that honest errors would have to add up to five standard
// deviations in both of them. And rows are cleared 32 at a time, so that a library with larger errors gets no
// row cleared. The rounding errors of the screen itself count among the others, so it needs no wider type than double.
#pragma once

#include <optional>
#include <vector>

#include "families/common/product/bounds.hpp"

namespace ksweep {

struct Screened {
  std::vector<Region> suspects;  // with blocks along the diagonal, as a sample of the rest
  double squared_bounds = 0;     // an estimate of their sum over the rest
};

// None if the equation is too small to gain from it, or of a kind for which it is not sound.
std::optional<Screened> screen(const EquationView& equation, const Tolerance& tolerance, const ElementBound& bound);

}  // namespace ksweep

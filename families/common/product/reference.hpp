#pragma once

#include <span>

#include "families/common/product/bounds.hpp"

namespace ksweep {

// Compares these regions of an output, element by element, with the equation computed in a wider precision. For all of
// a product that takes O(n³). The equation is not transposed, and the regions do not overlap.
Tally compare_with_reference(EquationView equation, const Tolerance& tolerance, const ElementBound& bound,
                             std::span<const Region> regions);

}  // namespace ksweep

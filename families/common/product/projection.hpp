// Freivalds' check of an exact product: compare C·r with A·(B·r) for a random r, which takes O(n²).
//
// The arithmetic is on integers modulo 2^64 and every element of r is odd, so one wrong element in a row always shows.
// Several cancel with a probability of about 2^-64 times the largest power of two that divides their errors.
#pragma once

#include <vector>

#include "families/common/product/views.hpp"

namespace ksweep {

// The rows of the output that hold a wrong element. The inputs must be integers, and the scalars multiples of
// 2^grain.
std::vector<int64_t> wrong_rows(const EquationView& equation, int grain);

}  // namespace ksweep

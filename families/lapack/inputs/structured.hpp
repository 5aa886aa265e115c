// The inputs of routines that carry on from another's result, made directly and so in O(n²).
#pragma once

#include "families/lapack/inputs/recipe.hpp"

namespace ksweep::lapack {

// Well conditioned whatever its order. Not on the kind's scale.
Matrix unit_lower_matrix(const Recipe& recipe, int64_t order);
// The same with its columns multiplied by the kind's magnitudes and by phases, and on the kind's scale.
Matrix lower_matrix(Recipe& recipe, int64_t order);
// L such that L Lᴴ is of the kind.
Matrix cholesky_factor(Recipe& recipe, int64_t order);
// From 1, as getrf gives them.
Matrix random_pivots(const Recipe& recipe, int64_t order);

// The real diagonals of a tridiagonal or bidiagonal matrix, not on the kind's scale.
struct Diagonals {
  Matrix main;
  Matrix beside;

  void scale(double factor) {
    main.scale(factor);
    beside.scale(factor);
  }
};
Diagonals random_diagonals(Recipe& recipe, int64_t order);

// Column j is 1 in row j, and NaN from there up, where LAPACK does not store it.
struct Reflectors {
  Matrix columns;
  Matrix tau;
};
Reflectors random_reflectors(const Recipe& recipe, int64_t length, int64_t count);

// For what a call must ignore.
Scalar not_a_number();

}  // namespace ksweep::lapack

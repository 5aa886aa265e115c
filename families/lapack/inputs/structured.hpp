// The inputs of routines that carry on from another's result, made directly and so in O(n²).
#pragma once

#include "families/lapack/inputs/recipe.hpp"

namespace ksweep::lapack {

inline constexpr int64_t every_diagonal = int64_t{1} << 56;

// With `depth` diagonals below the main one. Well conditioned whatever its order. Not on the kind's scale.
Matrix unit_lower_matrix(const Recipe& recipe, int64_t order, int64_t depth = every_diagonal);
// The same with its columns multiplied by the kind's magnitudes and by phases, and on the kind's scale.
Matrix lower_matrix(Recipe& recipe, int64_t order, int64_t depth = every_diagonal);
// L such that L Lᴴ is of the kind.
Matrix cholesky_factor(Recipe& recipe, int64_t order, int64_t depth = every_diagonal);
// From 1, as getrf gives them. None is more than `depth` rows down.
Matrix random_pivots(const Recipe& recipe, int64_t order, int64_t depth = every_diagonal);

// L and U in one matrix, as getrf leaves them. U has `below` + `above` diagonals beside its main one.
Matrix random_lu_factors(Recipe& recipe, int64_t order, int64_t below = every_diagonal, int64_t above = every_diagonal);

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
// A tau that makes I - tau v vᴴ unitary, where `squares` is vᴴ v.
Scalar random_tau(const Recipe& recipe, double squares);
// The triangle T that makes I - V T Vᴴ the product of the reflectors. V has zeros above its diagonal.
Matrix block_triangle(const Matrix& v, const Matrix& tau);
// Reflectors keep their usual size, whatever the size of the matrix that they are applied to.
Recipe unscaled(const Recipe& recipe);

// For what a call must ignore.
Scalar not_a_number();

}  // namespace ksweep::lapack

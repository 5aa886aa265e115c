// Band and Hessenberg matrices whose eigenvalues are known, because they are made by plane rotations from matrices
// whose eigenvalues are.
#pragma once

#include <utility>

#include "families/lapack/inputs/recipe.hpp"

namespace ksweep::lapack {

// With `width` diagonals on each side of the main one. It costs O(n² width).
Matrix hermitian_band_matrix(Recipe& recipe, int64_t order, int64_t width);
// A and B for A x = λ B x, where B is no wider than A, and positive definite unless the kind is `singular` or
// `indefinite`.
std::pair<Matrix, Matrix> hermitian_band_pencil(Recipe& recipe, int64_t order, int64_t a_width, int64_t b_width);
// Lower triangular, with a positive diagonal and a condition number below 2. Not on the kind's scale.
Matrix mild_triangle(const Recipe& recipe, int64_t order, int64_t width);
// A similar matrix. This costs O(n³), but less than the iteration that it is made for.
Matrix hessenberg_form(Matrix matrix);
// Q times the matrix, such that it is upper triangular. This too costs O(n³).
Matrix triangular_form(Matrix matrix);
// It skips the zeros of `right`.
Matrix explicit_product(const Matrix& left, const Matrix& right);

}  // namespace ksweep::lapack

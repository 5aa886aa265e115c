// Dense matrices of the recipe's kind. They are made from their spectra, which go into the recipe's facts, so that no
// check has to compute eigenvalues or singular values.
#pragma once

#include <utility>

#include "families/lapack/inputs/recipe.hpp"

namespace ksweep::lapack {

// The kind `singular` has a row and a column of zeros.
Matrix general_matrix(Recipe& recipe, int64_t rows, int64_t columns);
// It can be factored with no pivoting.
Matrix dominant_matrix(Recipe& recipe, int64_t rows, int64_t columns);
// Equal to its transpose, also if it is complex. The kind `indefinite` has a diagonal of zeros, and one step of
// elimination leaves exactly nothing of the kind `low_rank`.
Matrix symmetric_matrix(Recipe& recipe, int64_t order);
Matrix hermitian_matrix(Recipe& recipe, int64_t order);
// Unless the kind is `singular` or `indefinite`.
Matrix positive_definite_matrix(Recipe& recipe, int64_t order);
// Not normal, with eigenvectors whose condition number is below 2.
Matrix nonsymmetric_matrix(Recipe& recipe, int64_t order);
// A and B for A x = λ B x, or else for A B x = λ x. The kinds `singular` and `indefinite` are about B.
std::pair<Matrix, Matrix> pencil(Recipe& recipe, int64_t order, bool is_product);

// The first rows and columns of a unitary matrix.
Matrix unitary_matrix(const Recipe& recipe, int64_t rows, int64_t columns);
// Independent elements, on the kind's scale: right-hand sides, and what reflectors are applied to.
Matrix random_matrix(const Recipe& recipe, int64_t rows, int64_t columns);

}  // namespace ksweep::lapack

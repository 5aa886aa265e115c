// The inputs of eigenproblems that are not Hermitian: matrices, pencils and their Schur forms.
#pragma once

#include "families/lapack/inputs/recipe.hpp"

namespace ksweep::lapack {

// The rows and columns that are not yet triangular, counted from 0. LAPACK's ilo is begin + 1, and its ihi is end.
struct ActivePart {
  int64_t begin;
  int64_t end;
};

// A x = λ B x
struct Pencil {
  Matrix a;
  Matrix b;
};

// Its eigenvalues are known. Unless it is defective, their condition numbers are below 2.
Matrix eigenproblem_matrix(Recipe& recipe, int64_t order);
// The same, but upper triangular outside the active part.
Matrix partly_triangular_matrix(Recipe& recipe, int64_t order, ActivePart part);
// Its eigenvalues are known, with condition numbers below 4. Those that the kind makes small may be large instead.
Pencil general_pencil(Recipe& recipe, int64_t order);
// (B N, B) for an upper triangular B. It has the eigenvalues of N, and is Hessenberg if N is. If N is a Schur form, it
// is a generalised one.
Pencil triangular_pencil(Recipe& recipe, const Matrix& standard);
// Reducible, and with rows and columns of very different sizes. No facts are known.
Matrix unbalanced_matrix(Recipe& recipe, int64_t order);

// Upper triangular, but for the standard 2×2 blocks of a real type. It is on the kind's root scale.
Matrix schur_form(Recipe& recipe, int64_t order);
// The same for a pencil. The kind `singular` has an infinite eigenvalue.
Pencil schur_pencil(Recipe& recipe, int64_t order);

// A Schur form with its eigenvectors, as LAPACK stores them.
struct SolvedSchurForm {
  Matrix form;
  Matrix left;
  Matrix right;
};
SolvedSchurForm solved_schur_form(Recipe& recipe, int64_t order);

// Takes a matrix and its spectrum from the kind's scale to its root scale.
Matrix on_root_scale(Recipe& recipe, Matrix matrix);

}  // namespace ksweep::lapack

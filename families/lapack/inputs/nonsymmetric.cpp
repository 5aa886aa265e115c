#include "families/lapack/inputs/nonsymmetric.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "families/lapack/inputs/condensed.hpp"
#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/inputs/rotations.hpp"

namespace ksweep::lapack {
namespace {

// Jordan blocks: as they are, transposed, or hidden by rotations.
Matrix defective_matrix(Recipe& recipe, int64_t order) {
  const int64_t length = recipe.facts.longest_jordan_block = recipe.rng().between(2, 4);
  Matrix& values = recipe.facts.spectrum = recipe.magnitudes(order);
  Matrix matrix(order, order);
  for (int64_t i = 0; i < order; ++i) {
    const bool continues = i % length != 0;
    matrix(i, i) = values[i] = continues ? values[i - 1] : values[i] * recipe.phase();
    if (continues) matrix(i - 1, i) = recipe.between(0.25, 0.5);
  }
  if (recipe.rng().one_in(2)) return Rotations(recipe, order, {}).around(matrix);
  return recipe.rng().one_in(2) ? matrix.transposed() : matrix;
}

// The usual shifts of the QR iteration leave this matrix as it is. Its eigenvalues are the roots of its corner.
Matrix cyclic_matrix(Recipe& recipe, int64_t order) {
  const bool is_negative = recipe.rng().one_in(2);
  Matrix matrix(order, order);
  recipe.facts.spectrum = Matrix(order, 1);
  for (int64_t i = 0; i < order; ++i) {
    matrix((i + 1) % order, i) = is_negative && i + 1 == order ? -1 : 1;
    const long double half_turns = static_cast<long double>(2 * i + (is_negative ? 1 : 0)) / order;
    recipe.facts.spectrum[i] = Scalar(std::polar(1.0L, std::numbers::pi_v<long double> * half_turns));
  }
  return matrix;
}

std::vector<int64_t> shuffled_indices(const Recipe& recipe, int64_t count) {
  std::vector<int64_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  for (int64_t i = 1; i < count; ++i) std::swap(indices[i], indices[recipe.rng().between(0, i)]);
  return indices;
}

Matrix reordered(const Matrix& matrix, const std::vector<int64_t>& rows, const std::vector<int64_t>& columns) {
  Matrix result(matrix.rows(), matrix.columns());
  for (int64_t j = 0; j < matrix.columns(); ++j) {
    for (int64_t i = 0; i < matrix.rows(); ++i) result(i, j) = matrix(rows[i], columns[j]);
  }
  return result;
}

ActivePart random_part(const Recipe& recipe, int64_t order) {
  const int64_t begin = recipe.rng().between(0, order / 2);
  return {begin, recipe.rng().between(std::max(begin, order / 2), order)};
}

// Fills the corner above and to the right of `split`, by a similarity with I + u vᵀ, where |u| |v| < 0.15.
void couple_blocks(Matrix& matrix, int64_t split, const Recipe& recipe) {
  const int64_t order = matrix.rows();
  if (split == 0 || split == order || recipe.is_diagonal()) return;
  Matrix u(order, 1);
  Matrix v(order, 1);
  for (int64_t i = 0; i < order; ++i) {
    const auto length = static_cast<double>(i < split ? split : order - split);
    (i < split ? u : v)[i] = 0.27 * recipe.number() / std::sqrt(length);
  }
  const Matrix times_u = explicit_product(matrix, u);
  const Matrix v_times = explicit_product(v.transposed(), matrix);
  for (int64_t j = split; j < order; ++j) {
    for (int64_t i = 0; i < split; ++i) matrix(i, j) += u[i] * v_times[j] - times_u[i] * v[j];
  }
}

bool starts_pair_block(const Matrix& form, int64_t i) { return i + 1 < form.rows() && form(i + 1, i) != 0.0; }

// The diagonal and the 2×2 blocks of a Schur form.
Matrix schur_diagonal(Recipe& recipe, const std::vector<int64_t>& starts, bool is_normal) {
  const int64_t order = std::ssize(starts);
  const bool has_equals = recipe.is_any({MatrixKind::repeated, MatrixKind::clustered, MatrixKind::defective});
  const Matrix values = recipe.is(MatrixKind::defective) ? Matrix(order, 1, 0.5) : recipe.magnitudes(order);
  Matrix form(order, order);
  for (int64_t i = 0; i < order; ++i) {
    form(i, i) = has_equals ? values[i] : values[i] * recipe.phase();
    const bool may_pair = !recipe.type().is_complex() && i + 1 < order && starts[i + 1] == starts[i];
    if (!may_pair || values[i] == 0.0 || values[i + 1] == 0.0 || !recipe.rng().one_in(3)) continue;
    form(i + 1, i + 1) = form(i, i);
    form(i, i + 1) = has_equals ? values[i] : values[i] * recipe.between(0.5, 2);
    form(i + 1, i) = is_normal || has_equals ? -form(i, i + 1) : -values[i] * recipe.between(0.5, 2);
    // A pair that is barely complex may become two real eigenvalues while it is moved.
    if (!is_normal && recipe.is(MatrixKind::ill_conditioned) && recipe.rng().one_in(2))
      form(i + 1, i) *= recipe.type().unit_roundoff() / 16;
    if (!is_normal && !has_equals && recipe.rng().one_in(2)) std::swap(form(i, i + 1), form(i + 1, i));
    ++i;
  }
  return form;
}

}  // namespace

Matrix on_root_scale(Recipe& recipe, Matrix matrix) {
  const double factor = recipe.root_scale() / recipe.scale();
  matrix.scale(factor);
  recipe.facts.spectrum.scale(factor);
  return matrix;
}

Matrix eigenproblem_matrix(Recipe& recipe, int64_t order) {
  if (recipe.is(MatrixKind::defective)) return defective_matrix(recipe, order);
  if (recipe.is(MatrixKind::cyclic)) return cyclic_matrix(recipe, order);
  if (!recipe.is(MatrixKind::reducible)) return nonsymmetric_matrix(recipe, order);
  const auto indices = shuffled_indices(recipe, order);
  return reordered(partly_triangular_matrix(recipe, order, random_part(recipe, order)), indices, indices);
}

Matrix partly_triangular_matrix(Recipe& recipe, int64_t order, ActivePart part) {
  const int64_t length = part.end - part.begin;
  const Matrix active =
      recipe.is(MatrixKind::reducible) ? nonsymmetric_matrix(recipe, length) : eigenproblem_matrix(recipe, length);
  Matrix matrix(order, order);
  Matrix values(order, 1);
  for (int64_t j = 0; j < order; ++j) {
    if (j < part.begin || j >= part.end) {
      values[j] = matrix(j, j) = recipe.number() * recipe.factor();
    } else {
      values[j] = recipe.facts.spectrum[j - part.begin];
    }
  }
  matrix.set_block(part.begin, part.begin, active);
  recipe.facts.spectrum = values;
  couple_blocks(matrix, part.begin, recipe);
  couple_blocks(matrix, part.end, recipe);
  return matrix;
}

Pencil triangular_pencil(Recipe& recipe, const Matrix& standard) {
  const int64_t order = standard.rows();
  Matrix b = mild_triangle(recipe, order, order).transposed();
  for (int64_t i = 0; i < order; ++i) {
    if (starts_pair_block(standard, i)) b(i, i + 1) = 0;
  }
  recipe.facts.denominators = Matrix(order, 1, 1);
  return {explicit_product(b, standard), b};
}

Pencil general_pencil(Recipe& recipe, int64_t order) {
  using enum MatrixKind;
  Pencil made = triangular_pencil(recipe, recipe.is(reducible)
                                              ? partly_triangular_matrix(recipe, order, random_part(recipe, order))
                                              : eigenproblem_matrix(recipe, order));
  if (recipe.is(reducible)) {
    const auto rows = shuffled_indices(recipe, order);
    const auto columns = shuffled_indices(recipe, order);
    made = {reordered(made.a, rows, columns), reordered(made.b, rows, columns)};
  } else if (!recipe.is_any({block_diagonal, cyclic})) {
    const Rotations left(recipe, order, {});
    const Rotations right(recipe, order, {});
    for (Matrix* matrix : {&made.a, &made.b}) *matrix = left.times_mirrored(right, matrix->adjoint(), true);
  }
  if (recipe.rng().one_in(2)) {
    made.b.scale(recipe.scale());
    recipe.facts.denominators.scale(recipe.scale());
  }
  if (recipe.rng().one_in(2)) {
    std::swap(made.a, made.b);
    std::swap(recipe.facts.spectrum, recipe.facts.denominators);
  }
  return made;
}

Matrix unbalanced_matrix(Recipe& recipe, int64_t order) {
  const bool is_graded = recipe.is_any({MatrixKind::graded, MatrixKind::widely_graded});
  Recipe plain = recipe.of_kind(MatrixKind::reducible);
  Matrix matrix = eigenproblem_matrix(is_graded ? plain : recipe, order);
  const int range = recipe.is(MatrixKind::widely_graded) ? recipe.wide_range() / 2 : recipe.type().digits;
  std::vector<int> exponents(order);
  for (int& exponent : exponents) exponent = is_graded ? static_cast<int>(recipe.rng().between(0, range)) : 0;
  for (int64_t j = 0; j < order; ++j) {
    for (int64_t i = 0; i < order; ++i) matrix(i, j) *= std::ldexp(1.0, exponents[i] - exponents[j]);
  }
  return matrix;
}

Matrix schur_form(Recipe& recipe, int64_t order) {
  const auto starts = recipe.block_starts(order);
  Matrix form = schur_diagonal(recipe, starts, false);
  const bool is_graded = recipe.is_any({MatrixKind::graded, MatrixKind::widely_graded, MatrixKind::ill_conditioned});
  for (int64_t j = 0; j < order; ++j) {
    const double size = (is_graded ? std::abs(form(j, j).real()) : 1) / std::sqrt(static_cast<double>(order));
    for (int64_t i = starts[j]; i < j; ++i) {
      if (form(j, i) == 0.0) form(i, j) = size * recipe.number();
    }
  }
  form.scale(recipe.root_scale());
  return form;
}

Pencil schur_pencil(Recipe& recipe, int64_t order) {
  Pencil made = triangular_pencil(recipe, schur_form(recipe, order));
  made.b.scale(recipe.root_scale());
  if (const auto at = recipe.facts.bad_column) std::swap(made.a(*at, *at), made.b(*at, *at));
  return made;
}

// S D S⁻¹ has the columns of S and of S⁻ᴴ as its eigenvectors, and the block [a b; -b a] has (1, i) on both sides.
SolvedSchurForm solved_schur_form(Recipe& recipe, int64_t order) {
  const auto starts = recipe.block_starts(order);
  SolvedSchurForm made{schur_diagonal(recipe, starts, true), Matrix(order, order), Matrix(order, order)};
  for (int64_t i = 0; i < order; ++i) made.left(i, i) = made.right(i, i) = 1;
  for (int64_t step = 0; step < 2 * order; ++step) {
    const int64_t j = recipe.rng().between(0, order - 1);
    const int64_t i = recipe.rng().between(starts[j], j);
    if (i == j || made.form(j, i) != 0.0) continue;
    const Scalar shear = 0.5 * recipe.number();
    for (int64_t k = 0; k < order; ++k) {
      made.form(i, k) += shear * made.form(j, k);
      made.right(i, k) += shear * made.right(j, k);
      made.left(j, k) -= conj(shear) * made.left(i, k);
    }
    for (int64_t k = 0; k < order; ++k) made.form(k, j) -= shear * made.form(k, i);
  }
  made.form.scale(recipe.root_scale());
  return made;
}

}  // namespace ksweep::lapack

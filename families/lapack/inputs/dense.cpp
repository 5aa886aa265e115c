#include "families/lapack/inputs/dense.hpp"

#include <algorithm>
#include <cmath>

#include "families/lapack/inputs/arrowhead.hpp"
#include "families/lapack/inputs/rotations.hpp"

namespace ksweep::lapack {
namespace {

Matrix signs(const Recipe& recipe, int64_t rows, int64_t columns) {
  Matrix matrix(rows, columns);
  for (Scalar& value : matrix.values()) {
    value = recipe.rng().one_in(2) ? 1 : -1;
    if (recipe.type().is_complex() && recipe.rng().one_in(2)) value *= Scalar(0, 1);
  }
  return matrix;
}

Matrix times_transpose(const Matrix& column) {
  Matrix matrix(column.rows(), column.rows());
  for (int64_t j = 0; j < column.rows(); ++j) {
    for (int64_t i = 0; i < column.rows(); ++i) matrix(i, j) = column[i] * column[j];
  }
  return matrix;
}

Matrix scaled(Matrix matrix, Recipe& recipe) {
  matrix.scale(recipe.scale());
  recipe.facts.spectrum.scale(recipe.scale());
  return matrix;
}

// Equal magnitudes get equal signs, so that they stay repeated.
Matrix signed_magnitudes(Recipe& recipe, int64_t count) {
  Matrix values = recipe.magnitudes(count);
  const bool has_equals = recipe.is_any({MatrixKind::repeated, MatrixKind::clustered, MatrixKind::identity});
  for (Scalar& value : values.values()) {
    if (has_equals ? value.real() <= 0.25 : recipe.rng().one_in(2)) value = -value;
  }
  return values;
}

// Diagonal; or, if it is to be purely imaginary, with blocks [0 ix; -ix 0], whose eigenvalues are x and -x.
Matrix hermitian_core(Recipe& recipe, int64_t order) {
  Matrix& values = recipe.facts.spectrum = signed_magnitudes(recipe, order);
  if (!recipe.is(MatrixKind::imaginary)) return Matrix::with_diagonal(values, order, order);
  Matrix core(order, order);
  for (int64_t i = 0; i + 1 < order; i += 2) {
    values[i + 1] = -values[i];
    core(i, i + 1) = Scalar(0, values[i].real());
    core(i + 1, i) = -core(i, i + 1);
  }
  if (order % 2 == 1) values[order - 1] = 0;
  return core;
}

// Multiplies element (i, j) by weights[i]^row_power · weights[j]^column_power, where each power is 1 or -1.
Matrix weighted(const Matrix& matrix, const std::vector<double>& weights, int row_power, int column_power) {
  return matrix.with_changed_columns([&](int64_t j, Scalar* column) {
    const double weight = column_power > 0 ? weights[j] : 1 / weights[j];
    for (int64_t i = 0; i < matrix.rows(); ++i) column[i] *= row_power > 0 ? weight * weights[i] : weight / weights[i];
  });
}

std::vector<double> mild_weights(const Recipe& recipe, int64_t count) {
  std::vector<double> weights(count, 1);
  for (double& weight : weights) weight = recipe.is(MatrixKind::identity) ? 1 : recipe.between(0.7, 1);
  return weights;
}

// Makes the leading minor that ends at a random column zero or negative. The diagonal need not show it.
void spoil_definiteness(Matrix& matrix, Recipe& recipe) {
  const int64_t order = matrix.rows();
  if (order == 0 || !recipe.is_any({MatrixKind::singular, MatrixKind::indefinite})) return;
  const int64_t k = recipe.facts.bad_column.emplace(recipe.rng().between(0, order - 1));
  if (recipe.is(MatrixKind::singular)) {
    for (int64_t i = 0; i < order; ++i) matrix(i, k) = matrix(k, i) = 0;
  } else if (k == 0 || recipe.rng().one_in(2)) {
    matrix(k, k) *= -1;
  } else {
    const int64_t j = recipe.rng().between(0, k - 1);
    matrix(j, k) = matrix(k, j) = 2 * std::sqrt(matrix(j, j).real() * matrix(k, k).real());
  }
}

// The same choices, but with nothing singular about them.
Recipe regular(const Recipe& recipe) {
  return recipe.is(MatrixKind::singular) ? recipe.of_kind(MatrixKind::well_conditioned) : recipe;
}

}  // namespace

Matrix general_matrix(Recipe& recipe, int64_t rows, int64_t columns) {
  if (recipe.is(MatrixKind::ties)) return signs(recipe, rows, columns);
  Matrix values = recipe.facts.spectrum = recipe.magnitudes(std::min(rows, columns));
  for (Scalar& value : values.values()) value *= recipe.phase();
  const auto starts = recipe.block_starts(values.rows());
  const Rotations left(recipe, rows, starts);
  const Rotations right(recipe, columns, starts);
  recipe.facts.left = left.map();
  recipe.facts.right = right.map();
  // NOLINTNEXTLINE(readability-suspicious-call-argument): the diagonal matrix is given transposed
  Matrix matrix = left.times_mirrored(right, Matrix::with_diagonal(values, columns, rows), true);
  matrix.scale(recipe.factor());
  recipe.facts.spectrum.scale(recipe.scale());
  return matrix;
}

Matrix dominant_matrix(Recipe& recipe, int64_t rows, int64_t columns) {
  Matrix matrix = general_matrix(recipe, rows, columns);
  for (int64_t i = 0; i < matrix.diagonal_length(); ++i) {
    if (recipe.facts.bad_column != i) matrix(i, i) += 1.5 * recipe.factor();
  }
  return matrix;
}

Matrix symmetric_matrix(Recipe& recipe, int64_t order) {
  if (recipe.is(MatrixKind::ties)) return signs(recipe, order, order).mirrored(false);
  if (recipe.is(MatrixKind::low_rank)) return times_transpose(signs(recipe, order, 1));
  Matrix values = recipe.magnitudes(order);
  for (Scalar& value : values.values()) value *= recipe.phase();
  const Rotations rotations(recipe, order, recipe.block_starts(order));
  Matrix matrix = rotations.times_mirrored(rotations, Matrix::with_diagonal(values, order, order), false);
  for (int64_t i = 0; i < order && recipe.is(MatrixKind::indefinite); ++i) matrix(i, i) = 0;
  matrix.scale(recipe.factor());
  return matrix.mirrored(false);
}

Matrix hermitian_matrix(Recipe& recipe, int64_t order) {
  if (recipe.is(MatrixKind::arrowhead)) return arrowhead_matrix(recipe, order);
  const Matrix core = hermitian_core(recipe, order);
  return scaled(Rotations(recipe, order, recipe.block_starts(order)).around(core).mirrored(true), recipe);
}

Matrix positive_definite_matrix(Recipe& recipe, int64_t order) {
  Recipe sound = regular(recipe);
  const Matrix core = Matrix::with_diagonal(sound.magnitudes(order), order, order);
  Matrix matrix = Rotations(sound, order, sound.block_starts(order)).around(core).mirrored(true);
  spoil_definiteness(matrix, recipe);
  return scaled(std::move(matrix), recipe);
}

Matrix nonsymmetric_matrix(Recipe& recipe, int64_t order) {
  Matrix& values = recipe.facts.spectrum = signed_magnitudes(recipe, order);
  Matrix core = Matrix::with_diagonal(values, order, order);
  const auto starts = recipe.block_starts(order);
  const bool has_equals = recipe.is_any({MatrixKind::repeated, MatrixKind::clustered});
  for (int64_t i = 0; i < order && !has_equals; ++i) {
    values[i] = core(i, i) *= recipe.phase();
    const bool may_pair = i + 1 < order && starts[i + 1] == starts[i] && recipe.facts.bad_column != i &&
                          recipe.facts.bad_column != i + 1 && values[i].imag() == 0;
    if (!may_pair || recipe.rng().one_in(2)) continue;
    // The block [a b; -b a] has the eigenvalues a ± ib.
    core(i + 1, i + 1) = core(i, i);
    core(i, i + 1) = values[i + 1];
    core(i + 1, i) = -values[i + 1];
    values[i].imag(values[i + 1].real());
    values[i + 1] = conj(values[i]);
    ++i;
  }
  const Matrix normal = Rotations(recipe, order, starts).around(core);
  const auto weights = mild_weights(recipe, order);
  Matrix matrix = Rotations(recipe, order, starts).around(weighted(normal, weights, 1, -1));
  matrix.scale(recipe.factor());
  values.scale(recipe.factor());
  return matrix;
}

std::pair<Matrix, Matrix> pencil(Recipe& recipe, int64_t order, bool is_product) {
  Recipe sound = regular(recipe);
  const auto starts = sound.block_starts(order);
  const Matrix core = hermitian_core(sound, order);
  const Matrix standard = Rotations(sound, order, starts).around(core);
  recipe.facts.spectrum = sound.facts.spectrum;
  // With B = Q W² Qᴴ, A = Q W C W Qᴴ has the eigenvalues of C; for the products, W⁻¹ stands in A.
  const auto weights = mild_weights(sound, order);
  const Rotations outer(sound, order, starts);
  const int power = is_product ? -1 : 1;
  Matrix a = outer.around(weighted(standard, weights, power, power)).mirrored(true);
  Matrix b =
      outer.around(weighted(Matrix::with_diagonal(Matrix(order, 1, 1), order, order), weights, 1, 1)).mirrored(true);
  spoil_definiteness(b, recipe);
  return {scaled(std::move(a), recipe), std::move(b)};
}

Matrix unitary_matrix(const Recipe& recipe, int64_t rows, int64_t columns) {
  const Recipe plain = recipe.of_kind(MatrixKind::well_conditioned);
  const auto [shorter, longer] = std::minmax(rows, columns);
  const Matrix tall = Rotations(plain, longer, {}).times(Matrix::with_diagonal(Matrix(shorter, 1, 1), longer, shorter));
  return rows >= columns ? tall : tall.adjoint();
}

Matrix random_matrix(const Recipe& recipe, int64_t rows, int64_t columns) {
  Matrix matrix = Matrix::by_columns(
      {.rows = rows, .columns = columns}, recipe.type().is_complex(),
      [&](int64_t /*j*/, Scalar* column) { std::generate_n(column, rows, [&] { return recipe.number(); }); });
  // Libraries skip work on zeros, above all on trailing ones.
  const bool is_sparse = recipe.is_any({MatrixKind::diagonal, MatrixKind::block_diagonal});
  for (int64_t j = 0; j < columns && is_sparse; ++j) {
    for (int64_t i = recipe.rng().between(0, rows); i < rows; ++i) matrix(i, j) = 0;
  }
  matrix.scale(recipe.factor());
  return matrix;
}

}  // namespace ksweep::lapack

#include "families/lapack/inputs/structured.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ksweep::lapack {
namespace {

// A unit lower triangle, with each column times its factor if there are any.
Matrix random_triangle(const Recipe& recipe, int64_t order, int64_t depth, const Matrix& factors) {
  const auto starts = recipe.block_starts(order);
  // Larger elements would make the inverse grow exponentially.
  const double size = 1 / std::sqrt(static_cast<double>(std::min(order, 2 * depth + 2)));
  const auto fill = [&](int64_t j, Scalar* column) {
    column[j] = 1;
    const int64_t end = std::min(order, j + depth + 1);
    for (int64_t i = j + 1; i < end && starts[i] == starts[j]; ++i) column[i] = size * recipe.number();
    if (factors.is_empty()) return;
    // A zero on the diagonal leaves the rest of its column as it is.
    const Scalar factor = factors[j];
    for (int64_t i = j; i < (factor == 0.0 ? j + 1 : end); ++i) column[i] *= factor;
  };
  return Matrix::by_columns({.rows = order, .columns = order, .below = std::min(depth, unbounded), .above = 0},
                            recipe.type().is_complex(), fill);
}

// Wilkinson's matrices, whose eigenvalues come in close pairs, glued together by small elements.
void glue_wilkinson_blocks(const Recipe& recipe, Diagonals& diagonals) {
  const int64_t half = recipe.rng().between(1, 10);
  const double glue = std::ldexp(1.0, -static_cast<int>(recipe.rng().between(8, recipe.type().digits)));
  const double unit = 1 / static_cast<double>(half);
  for (int64_t i = 0; i < diagonals.main.rows(); ++i) {
    const int64_t place = i % (2 * half + 1);
    diagonals.main[i] = static_cast<double>(std::abs(half - place)) * unit;
    if (i < diagonals.beside.rows()) diagonals.beside[i] = place == 2 * half ? glue : unit;
  }
}

// Copies of one block, with nothing between them.
void repeat_first_block(const Recipe& recipe, Diagonals& diagonals) {
  const int64_t length = recipe.rng().between(1, std::max<int64_t>(1, diagonals.main.rows() / 2));
  for (int64_t i = length; i < diagonals.main.rows(); ++i) {
    diagonals.main[i] = diagonals.main[i - length];
    diagonals.beside[i - 1] = i % length == 0 ? 0 : diagonals.beside[i - 1 - length];
  }
}

}  // namespace

Scalar not_a_number() { return {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::quiet_NaN()}; }

Matrix unit_lower_matrix(const Recipe& recipe, int64_t order, int64_t depth) {
  return random_triangle(recipe, order, depth, {});
}

Matrix lower_matrix(Recipe& recipe, int64_t order, int64_t depth) {
  Matrix factors = recipe.magnitudes(order);
  for (Scalar& factor : factors.values()) factor *= recipe.phase();
  Matrix matrix = random_triangle(recipe, order, depth, factors);
  matrix.scale(recipe.factor());
  return matrix;
}

Matrix cholesky_factor(Recipe& recipe, int64_t order, int64_t depth) {
  Matrix factors = recipe.magnitudes(order);
  for (Scalar& factor : factors.values()) factor = std::sqrt(factor.real());
  Matrix matrix = random_triangle(recipe, order, depth, factors);
  matrix.scale(std::sqrt(recipe.scale()));
  return matrix;
}

Matrix random_pivots(const Recipe& recipe, int64_t order, int64_t depth) {
  Matrix pivots(order, 1);
  for (int64_t i = 0; i < order; ++i)
    pivots[i] =
        static_cast<double>(recipe.is_diagonal() ? i + 1 : recipe.rng().between(i + 1, std::min(order, i + 1 + depth)));
  return pivots;
}

Matrix random_lu_factors(Recipe& recipe, int64_t order, int64_t below, int64_t above) {
  const Matrix upper = lower_matrix(recipe, order, below + above).transposed();
  return upper.with_lower(unit_lower_matrix(recipe, order, below), 1);
}

Diagonals random_diagonals(Recipe& recipe, int64_t order) {
  Diagonals diagonals{recipe.magnitudes(order), Matrix(std::max<int64_t>(0, order - 1), 1)};
  const auto starts = recipe.block_starts(order);
  for (int64_t i = 0; i + 1 < order; ++i) {
    const double size = std::max(diagonals.main[i].real(), diagonals.main[i + 1].real());
    if (starts[i] == starts[i + 1]) diagonals.beside[i] = size * recipe.between(-1, 1);
  }
  for (Scalar& value : diagonals.main.values()) {
    if (!recipe.is(MatrixKind::identity) && recipe.rng().one_in(2)) value = -value;
  }
  if (recipe.is(MatrixKind::indefinite)) diagonals.main.scale(0);
  if (recipe.is(MatrixKind::clustered)) glue_wilkinson_blocks(recipe, diagonals);
  if (recipe.is(MatrixKind::repeated)) repeat_first_block(recipe, diagonals);
  // Iterations chase their bulges towards the smaller end, so each end must get its turn.
  if (recipe.rng().one_in(2)) return {diagonals.main.flipped(), diagonals.beside.flipped()};
  return diagonals;
}

Reflectors random_reflectors(const Recipe& recipe, int64_t length, int64_t count) {
  Matrix tau(count, 1);
  const auto starts = recipe.block_starts(length);
  const Scalar factor = recipe.factor();
  const auto fill = [&](int64_t j, Scalar* column) {
    std::fill_n(column, std::min(j + 1, length), not_a_number());
    const double size = 1 / std::sqrt(static_cast<double>(length - j));
    double squares = 1;
    for (int64_t i = j + 1; i < length; ++i) {
      const Scalar value = column[i] = starts[i] == starts[j] ? size * recipe.number() * factor : 0;
      squares += value.real() * value.real() + value.imag() * value.imag();
    }
    tau[j] = random_tau(recipe, squares);
  };
  Matrix columns = Matrix::by_columns({.rows = length, .columns = count}, recipe.type().is_complex(), fill);
  return {std::move(columns), std::move(tau)};
}

// Those that do lie on a circle through 0.
Scalar random_tau(const Recipe& recipe, double squares) {
  const Scalar phase = recipe.phase();
  if (recipe.is(MatrixKind::identity) || (recipe.is(MatrixKind::low_rank) && recipe.rng().one_in(2))) return 0;
  return (1.0 + (phase.real() < 0 ? -phase : phase)) / squares;
}

Matrix block_triangle(const Matrix& v, const Matrix& tau) {
  Matrix t(v.columns(), v.columns());
  for (int64_t j = 0; j < v.columns(); ++j) {
    for (int64_t earlier = 0; earlier < j; ++earlier) {
      Scalar overlap = 0;
      for (int64_t i = j; i < v.rows(); ++i) overlap += conj(v(i, earlier)) * v(i, j);
      overlap *= tau[j];
      for (int64_t i = 0; i <= earlier; ++i) t(i, j) -= t(i, earlier) * overlap;
    }
    t(j, j) = tau[j];
  }
  return t;
}

Recipe unscaled(const Recipe& recipe) {
  const bool is_scaled = recipe.is_any({MatrixKind::huge, MatrixKind::tiny});
  return is_scaled ? Recipe(MatrixKind::well_conditioned, recipe.type(), recipe.rng()) : recipe;
}

}  // namespace ksweep::lapack

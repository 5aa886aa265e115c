#include "families/lapack/inputs/condensed.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace ksweep::lapack {
namespace {

// Written out, as a compiler's complex product looks for NaN.
Scalar plain_product(Scalar left, Scalar right) {
  return {left.real() * right.real() - left.imag() * right.imag(),
          left.real() * right.imag() + left.imag() * right.real()};
}

// The unitary matrix [first second; -conj(second) conj(first)].
struct PlaneRotation {
  Scalar first;
  Scalar second;

  // The one that takes (x, y) to (length, 0).
  static PlaneRotation clearing(Scalar x, Scalar y) {
    const long double length = std::sqrt(std::norm(Wide(x)) + std::norm(Wide(y)));
    return {Scalar(Wide(conj(x)) / length), Scalar(Wide(conj(y)) / length)};
  }

  void apply(Scalar& x, Scalar& y) const {
    const Scalar old = x;
    x = plain_product(first, x) + plain_product(second, y);
    y = plain_product(conj(first), y) - plain_product(conj(second), old);
  }

  // G A Gᴴ, where rows and columns i and j have no elements further than `reach` from i.
  void around(Matrix& matrix, int64_t i, int64_t j, int64_t reach) const {
    const int64_t begin = std::max<int64_t>(0, i - reach);
    const int64_t end = std::min(matrix.rows(), i + reach + 1);
    const PlaneRotation conjugate{conj(first), conj(second)};
    for (int64_t k = begin; k < end; ++k) apply(matrix(i, k), matrix(j, k));
    for (int64_t k = begin; k < end; ++k) conjugate.apply(matrix(k, i), matrix(k, j));
  }
};

// A random rotation fills one more element of the new diagonal, and one beyond it, which is chased out at the top.
void widen_band(Matrix& matrix, int64_t width, const Recipe& recipe, const std::vector<int64_t>& starts) {
  for (int64_t j = 0; j + 1 < matrix.rows(); ++j) {
    if (starts[j] != starts[j + 1]) continue;
    const double cosine = recipe.between(0.45, 0.9);
    PlaneRotation{cosine, std::sqrt(1 - cosine * cosine) * recipe.phase()}.around(matrix, j, j + 1, width + 2);
    for (int64_t row = j - width, column = j + 1; row >= 0 && matrix(row, column) != 0.0; row -= width) {
      PlaneRotation::clearing(matrix(row + 1, column), matrix(row, column)).around(matrix, row + 1, row, width + 2);
      matrix(row, column) = matrix(column, row) = 0;  // NOLINT(readability-suspicious-call-argument): its mirror image
      column = row + 1;
    }
  }
}

Matrix unscaled_band(Recipe& recipe, int64_t order, int64_t width) {
  Matrix& values = recipe.facts.spectrum = recipe.magnitudes(order);
  const bool has_equals = recipe.is_any({MatrixKind::repeated, MatrixKind::clustered, MatrixKind::identity});
  Matrix matrix(order, order);
  for (int64_t i = 0; i < order; ++i) {
    if (!has_equals && recipe.rng().one_in(2)) values[i] = -values[i];
    matrix(i, i) = values[i];
  }
  const auto starts = recipe.block_starts(order);
  for (int64_t reached = 1; reached <= std::min(width, order - 1); ++reached)
    widen_band(matrix, reached, recipe, starts);
  return matrix;
}

Matrix with_real_diagonal(Matrix matrix, double scale) {
  for (int64_t i = 0; i < matrix.rows(); ++i) matrix(i, i).imag(0);
  matrix.scale(scale);
  return matrix;
}

}  // namespace

Matrix explicit_product(const Matrix& left, const Matrix& right) {
  Matrix result(left.rows(), right.columns());
  const auto is_nonzero = [](Scalar value) { return value != 0.0; };
  for (int64_t k = 0; k < right.rows(); ++k) {
    // The factors are often triangular or banded.
    const auto column = std::span(left.values()).subspan(k * left.rows(), left.rows());
    const int64_t first = std::ranges::find_if(column, is_nonzero) - column.begin();
    const int64_t end = column.rend() - std::find_if(column.rbegin(), column.rend(), is_nonzero);
    for (int64_t j = 0; j < right.columns(); ++j) {
      const Scalar factor = right(k, j);
      Scalar* sums = result.values().data() + j * left.rows();
      for (int64_t i = first; i < (factor == 0.0 ? 0 : end); ++i) sums[i] += plain_product(column[i], factor);
    }
  }
  return result;
}

Matrix hermitian_band_matrix(Recipe& recipe, int64_t order, int64_t width) {
  Matrix matrix = with_real_diagonal(unscaled_band(recipe, order, width), recipe.scale());
  recipe.facts.spectrum.scale(recipe.scale());
  return matrix;
}

Matrix mild_triangle(const Recipe& recipe, int64_t order, int64_t width) {
  const double size = 0.125 / static_cast<double>(std::max<int64_t>(1, std::min(width, order - 1)));
  Matrix matrix(order, order);
  for (int64_t j = 0; j < order; ++j) {
    matrix(j, j) = recipe.is(MatrixKind::identity) ? 1 : recipe.between(0.8, 1);
    for (int64_t i = j + 1; i < order && i - j <= width && !recipe.is_diagonal(); ++i)
      matrix(i, j) = size * recipe.number();
  }
  return matrix;
}

// With B = L Lᴴ, A = L C Lᴴ has the eigenvalues of C, and the widths of C and L together.
std::pair<Matrix, Matrix> hermitian_band_pencil(Recipe& recipe, int64_t order, int64_t a_width, int64_t b_width) {
  const Matrix standard = unscaled_band(recipe, order, a_width - b_width);
  auto& bad_column = recipe.facts.bad_column;
  if (recipe.is(MatrixKind::indefinite) && order > 0) bad_column = recipe.rng().between(0, order - 1);
  const Matrix lower = mild_triangle(recipe, order, b_width);
  const Matrix upper = lower.adjoint();
  Matrix b = with_real_diagonal(explicit_product(lower, upper), 1);
  if (bad_column) b(*bad_column, *bad_column) *= recipe.is(MatrixKind::singular) ? 0 : -1;
  recipe.facts.spectrum.scale(recipe.scale());
  return {with_real_diagonal(explicit_product(explicit_product(standard, upper).adjoint(), upper), recipe.scale()),
          std::move(b)};
}

Matrix hessenberg_form(Matrix matrix) {
  for (int64_t j = 0; j < matrix.columns(); ++j) {
    for (int64_t i = j + 2; i < matrix.rows(); ++i) {
      if (matrix(i, j) == 0.0) continue;
      PlaneRotation::clearing(matrix(j + 1, j), matrix(i, j)).around(matrix, j + 1, i, matrix.rows());
      matrix(i, j) = 0;
    }
  }
  return matrix;
}

Matrix triangular_form(Matrix matrix) {
  for (int64_t j = 0; j < matrix.columns(); ++j) {
    for (int64_t i = j + 1; i < matrix.rows(); ++i) {
      if (matrix(i, j) == 0.0) continue;
      const auto rotation = PlaneRotation::clearing(matrix(j, j), matrix(i, j));
      for (int64_t k = j; k < matrix.columns(); ++k) rotation.apply(matrix(j, k), matrix(i, k));
      matrix(i, j) = 0;
    }
  }
  return matrix;
}

}  // namespace ksweep::lapack

#include "families/lapack/inputs/rotations.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>
#include <utility>

#include "base/parallel.hpp"
#include "simd/vector_units.hpp"

namespace ksweep::lapack {
namespace {

// Written out, as a compiler's complex product looks for NaN.
template <class Real>
void rotate(std::complex<Real>& x, std::complex<Real>& y, Real cosine, Real real, Real imaginary) {
  const std::complex<Real> old = x;
  x = {cosine * x.real() + real * y.real() - imaginary * y.imag(),
       cosine * x.imag() + real * y.imag() + imaginary * y.real()};
  y = {cosine * y.real() - real * old.real() - imaginary * old.imag(),
       cosine * y.imag() - real * old.imag() + imaginary * old.real()};
}

constexpr int64_t panel_columns = 8;

// The same operations as `rotate`, on each column of a panel. A row holds its real parts, and then any imaginary ones.
template <bool is_complex>
KSWEEP_VECTORISED void rotate_rows(std::span<const Rotations::Rotation> rotations, double* panel) {
  using Four = double __attribute__((vector_size(4 * sizeof(double))));
  constexpr int64_t row_length = panel_columns * (is_complex ? 2 : 1);
  for (const auto& rotation : rotations) {
    const double cosine = rotation.cosine;
    const double real = rotation.sine.real();
    const double imaginary = rotation.sine.imag();
    double* const first = panel + rotation.first * row_length;
    double* const second = panel + rotation.second * row_length;
#pragma GCC unroll 2
    for (int64_t k = 0; k < panel_columns; k += 4) {
      Four x{};
      Four y{};
      std::memcpy(&x, first + k, sizeof x);
      std::memcpy(&y, second + k, sizeof y);
      Four new_x = cosine * x + real * y;
      Four new_y = cosine * y - real * x;
      if constexpr (is_complex) {
        Four x_imaginary{};
        Four y_imaginary{};
        std::memcpy(&x_imaginary, first + panel_columns + k, sizeof x);
        std::memcpy(&y_imaginary, second + panel_columns + k, sizeof y);
        new_x -= imaginary * y_imaginary;
        new_y -= imaginary * x_imaginary;
        const Four new_x_imaginary = cosine * x_imaginary + real * y_imaginary + imaginary * y;
        const Four new_y_imaginary = cosine * y_imaginary - real * x_imaginary + imaginary * x;
        std::memcpy(first + panel_columns + k, &new_x_imaginary, sizeof x);
        std::memcpy(second + panel_columns + k, &new_y_imaginary, sizeof y);
      }
      std::memcpy(first + k, &new_x, sizeof x);
      std::memcpy(second + k, &new_y, sizeof y);
    }
  }
}

bool has_imaginary_parts(const Matrix& matrix) {
  if (matrix.view() != nullptr) return matrix.view()->is_complex();
  return std::ranges::any_of(matrix.values(), [](Scalar value) { return value.imag() != 0; });
}

}  // namespace

Rotations::Rotations(const Recipe& recipe, int64_t order, const std::vector<int64_t>& starts) : order_(order) {
  if (recipe.is_diagonal()) return;
  std::vector<int64_t> block;
  for (int64_t i = 0; i < order; ++i) {
    if (i < std::ssize(starts) && starts[i] == i) mix(recipe, std::exchange(block, {}));
    if (recipe.facts.bad_column != i) block.push_back(i);
  }
  mix(recipe, std::move(block));
}

void Rotations::mix(const Recipe& recipe, std::vector<int64_t> indices) {
  for (size_t i = 1; i < indices.size(); ++i) std::swap(indices[i], indices[recipe.rng().below(i + 1)]);
  for (size_t distance = 1; distance < indices.size(); distance *= 2) {
    for (size_t i = 0; i + distance < indices.size(); ++i) {
      if ((i & distance) != 0) continue;
      const double cosine = recipe.between(0.45, 0.9);
      if (recipe.is(MatrixKind::widely_graded)) {
        // The angle is as small as the root of the ratio of the two values, so that the elements are graded too.
        const int64_t bits = recipe.wide_range() * std::abs(indices[i] - indices[i + distance]) / (2 * (order_ - 1));
        const double sine = std::ldexp(cosine, -static_cast<int>(bits));
        rotations_.push_back({indices[i], indices[i + distance], std::sqrt(1 - sine * sine), sine * recipe.phase()});
        continue;
      }
      rotations_.push_back(
          {indices[i], indices[i + distance], cosine, std::sqrt(1 - cosine * cosine) * recipe.phase()});
    }
  }
}

bool Rotations::is_complex() const {
  return std::ranges::any_of(rotations_, [](const Rotation& rotation) { return rotation.sine.imag() != 0; });
}

void Rotations::rotate_panels(const MatrixView& source, double* target, MatrixView::Steps steps, double sign) const {
  const bool has_pairs = steps.imaginary != 0;
  const int64_t row_length = panel_columns * (has_pairs ? 2 : 1);
  const int64_t rows = source.rows();
  const int64_t panels = (source.columns() + panel_columns - 1) / panel_columns;
  in_parallel(panels, rows * source.columns(), [&](int64_t begin, int64_t end) {
    constexpr size_t cache_line = 64;
    std::vector<double> memory(rows * row_length + cache_line / sizeof(double));
    double* panel = memory.data() + (cache_line - reinterpret_cast<uintptr_t>(memory.data()) % cache_line) / 8;
    for (int64_t first = begin * panel_columns; first < end * panel_columns; first += panel_columns) {
      const int64_t count = std::min(panel_columns, source.columns() - first);
      std::fill_n(panel, rows * row_length, 0);
      source.block(0, first, rows, count).copy_to(panel, {row_length, 1, has_pairs ? panel_columns : 0});
      has_pairs ? rotate_rows<true>(rotations_, panel) : rotate_rows<false>(rotations_, panel);
      for (int64_t i = 0; i < rows; ++i) {
        const double* from = panel + i * row_length;
        double* to = target + i * steps.down + first * steps.across;
        for (int64_t j = 0; j < count; ++j) to[j * steps.across] = from[j];
        for (int64_t j = 0; has_pairs && j < count; ++j) to[j * steps.across + 1] = sign * from[panel_columns + j];
      }
    }
  });
}

Matrix Rotations::times(Matrix matrix) const {
  if (Matrix::is_made_as_view(matrix.rows(), matrix.columns())) {
    const int64_t width = is_complex() || has_imaginary_parts(matrix) ? 2 : 1;
    const ViewedMemory product({.rows = matrix.rows(), .columns = matrix.columns()}, width == 2);
    rotate_panels(matrix.as_view(), product.parts(), {width, width * matrix.rows(), width - 1}, 1);
    return Matrix(product.view());
  }
  // In complex arithmetic even the signs of zeros are those of the loop below.
  if (matrix.columns() >= panel_columns && matrix.rows() >= panel_columns) {
    auto* parts = reinterpret_cast<double*>(matrix.values().data());
    rotate_panels(matrix.as_view(), parts, {2, 2 * matrix.rows(), 1}, 1);
    return matrix;
  }
  for (int64_t j = 0; j < matrix.columns(); ++j) {
    Scalar* column = matrix.values().data() + j * matrix.rows();
    for (const auto& [first, second, cosine, sine] : rotations_)
      rotate(column[first], column[second], cosine, sine.real(), sine.imag());
  }
  return matrix;
}

Matrix Rotations::times_mirrored(const Rotations& inner, const Matrix& matrix, bool conjugates) const {
  const int64_t rows = matrix.columns();
  if (!Matrix::is_made_as_view(rows, matrix.rows())) {
    const Matrix half = inner.times(matrix);
    return times(conjugates ? half.adjoint() : half.transposed());
  }
  const int64_t width = is_complex() || inner.is_complex() || has_imaginary_parts(matrix) ? 2 : 1;
  const ViewedMemory product({.rows = rows, .columns = matrix.rows()}, width == 2);
  inner.rotate_panels(matrix.as_view(), product.parts(), {width * rows, width, width - 1}, conjugates ? -1 : 1);
  rotate_panels(product.view(), product.parts(), {width, width * rows, width - 1}, 1);
  return Matrix(product.view());
}

LinearMap Rotations::map() const {
  return {order_, order_, [rotations = rotations_](WideVector vector, bool is_adjoint) {
            for (size_t step = 0; step < rotations.size(); ++step) {
              const auto& [first, second, cosine, sine] = rotations[is_adjoint ? rotations.size() - 1 - step : step];
              const Scalar signed_sine = is_adjoint ? -sine : sine;
              rotate<long double>(vector[first], vector[second], cosine, signed_sine.real(), signed_sine.imag());
            }
            return vector;
          }};
}

}  // namespace ksweep::lapack

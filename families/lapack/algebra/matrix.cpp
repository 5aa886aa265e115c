#include "families/lapack/algebra/matrix.hpp"

#include <algorithm>

#include "operands/elements.hpp"

namespace ksweep::lapack {

Matrix Matrix::of(const Elements& operand) {
  const Shape& shape = operand.shape;
  Matrix matrix(shape.rows, shape.columns);
  operand.for_each([&](int64_t i, int64_t j, Scalar value) {
    if (shape.symmetry != Symmetry::none) matrix(j, i) = shape.symmetry == Symmetry::hermitian ? conj(value) : value;
    matrix(i, j) = value;
  });
  for (int64_t i = 0; shape.unit_diagonal && i < matrix.diagonal_length(); ++i) matrix(i, i) = 1;
  return matrix;
}

void Matrix::store(const Elements& operand) const {
  operand.transform([&](int64_t i, int64_t j, Scalar /*old*/) { return (*this)(i, j); });
}

Matrix Matrix::transposed() const {
  constexpr int64_t tile = 16;
  Matrix result(columns_, rows_);
  for (int64_t first = 0; first < columns_; first += tile) {
    for (int64_t i = 0; i < rows_; ++i) {
      for (int64_t j = first; j < std::min(columns_, first + tile); ++j) result(j, i) = (*this)(i, j);
    }
  }
  return result;
}

Matrix Matrix::adjoint() const {
  Matrix result = transposed();
  for (Scalar& value : result.values_) value = conj(value);
  return result;
}

Matrix Matrix::flipped() const {
  Matrix result = *this;
  std::ranges::reverse(result.values_);
  return result;
}

Matrix Matrix::block(int64_t first_row, int64_t first_column, int64_t row_count, int64_t column_count) const {
  Matrix result(row_count, column_count);
  for (int64_t j = 0; j < column_count && row_count > 0; ++j)
    std::copy_n(&(*this)(first_row, first_column + j), row_count, &result(0, j));
  return result;
}

void Matrix::set_block(int64_t first_row, int64_t first_column, const Matrix& part) {
  for (int64_t j = 0; j < part.columns_ && part.rows_ > 0; ++j)
    std::copy_n(&part(0, j), part.rows_, &(*this)(first_row, first_column + j));
}

Matrix Matrix::band(int64_t depth) const {
  const int64_t row = std::max<int64_t>(0, depth);
  const int64_t column = row - depth;
  Matrix vector(std::max<int64_t>(0, std::min(rows_ - row, columns_ - column)), 1);
  for (int64_t i = 0; i < vector.rows_; ++i) vector[i] = (*this)(row + i, column + i);
  return vector;
}

void Matrix::set_band(int64_t depth, const Matrix& vector) {
  const int64_t row = std::max<int64_t>(0, depth);
  for (int64_t i = 0; i < vector.rows_; ++i) (*this)(row + i, row - depth + i) = vector[i];
}

Matrix Matrix::lower() const {
  Matrix result = *this;
  for (int64_t j = 0; j < columns_ && rows_ > 0; ++j) std::fill_n(&result(0, j), std::min(j, rows_), 0);
  return result;
}

Matrix Matrix::upper() const {
  Matrix result = *this;
  for (int64_t j = 0; j < std::min(columns_, rows_ - 1); ++j) std::fill_n(&result(j + 1, j), rows_ - j - 1, 0);
  return result;
}

Matrix Matrix::unit_lower(int64_t depth) const {
  Matrix result = *this;
  for (int64_t j = 0; j < columns_ && rows_ > 0; ++j) {
    std::fill_n(&result(0, j), std::min(j + depth, rows_), 0);
    if (j + depth < rows_) result(j + depth, j) = 1;
  }
  return result;
}

void Matrix::scale(Scalar factor) {
  for (Scalar& value : values_) value *= factor;
}

}  // namespace ksweep::lapack

#pragma once

#include <cstdint>
#include <vector>

#include "space/value.hpp"

namespace ksweep {
struct Elements;
}

namespace ksweep::lapack {

// A dense matrix by columns, which holds an operand of any precision exactly. A vector is one column.
class Matrix {
 public:
  Matrix() = default;
  Matrix(int64_t rows, int64_t columns, Scalar value = 0)
      : rows_(rows), columns_(columns), values_(static_cast<size_t>(rows * columns), value) {}
  // With the triangle or the diagonal that the operand implies.
  static Matrix of(const Elements& operand);
  // Rounds the elements that the operand stores.
  void store(const Elements& operand) const;

  int64_t rows() const { return rows_; }
  int64_t columns() const { return columns_; }
  int64_t diagonal_length() const { return rows_ < columns_ ? rows_ : columns_; }
  Scalar& operator()(int64_t row, int64_t column) { return values_[row + column * rows_]; }
  const Scalar& operator()(int64_t row, int64_t column) const { return values_[row + column * rows_]; }
  Scalar& operator[](int64_t at) { return values_[at]; }
  const Scalar& operator[](int64_t at) const { return values_[at]; }
  std::vector<Scalar>& values() { return values_; }
  const std::vector<Scalar>& values() const { return values_; }

  Matrix transposed() const;
  Matrix adjoint() const;
  // With the order of both rows and columns reversed, which makes an upper triangle a lower one.
  Matrix flipped() const;
  Matrix block(int64_t first_row, int64_t first_column, int64_t row_count, int64_t column_count) const;
  Matrix corner(int64_t row_count, int64_t column_count) const { return block(0, 0, row_count, column_count); }
  // Copies `part` into this, with its first element at the given place.
  void set_block(int64_t first_row, int64_t first_column, const Matrix& part);
  // As a vector: the diagonal that lies `depth` below the main one, or above it if that is negative.
  Matrix band(int64_t depth) const;
  void set_band(int64_t depth, const Matrix& vector);
  Matrix lower() const;
  Matrix upper() const;
  // Ones on the diagonal that lies `depth` below the main one, and zeros above it.
  Matrix unit_lower(int64_t depth = 0) const;
  // Multiplies every element.
  void scale(Scalar factor);

 private:
  int64_t rows_ = 0;
  int64_t columns_ = 0;
  std::vector<Scalar> values_;
};

}  // namespace ksweep::lapack

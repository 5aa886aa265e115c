#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "families/lapack/algebra/matrix_view.hpp"
#include "space/value.hpp"

namespace ksweep::lapack {

// A dense matrix by columns, which holds an operand of any precision exactly. A vector is one column.
//
// A large one may be a view, and then so are its blocks, triangles and transposes. It is expanded into elements of its
// own when it is changed, or when many of them are read one by one. So only the cost tells the two apart.
class Matrix {
 public:
  Matrix() = default;
  Matrix(int64_t rows, int64_t columns, Scalar value = 0)
      : rows_(rows), columns_(columns), values_(static_cast<size_t>(rows * columns), value) {}
  explicit Matrix(MatrixView view);
  // With the triangle or the diagonal that the operand implies.
  static Matrix of(const Elements& operand);
  // The same, but a view of the operand if that is large. The operand must then outlive it, and not change.
  static Matrix viewing(const Elements& operand);
  // Calls fill(j, column) for each column in turn. That starts as zeros, and must stay so outside the shape's band.
  static Matrix by_columns(const Shape& shape, bool is_complex, const std::function<void(int64_t, Scalar*)>& fill);
  static Matrix with_diagonal(const Matrix& values, int64_t rows, int64_t columns);
  // Below this size, a view's runs are too short to pay.
  static bool is_worth_view(int64_t rows, int64_t columns) {
    return rows >= 8 && columns >= 8 && rows * columns >= 512;
  }
  // Whether inputs of this size are made as views. Their values are the same either way, but for the signs of zeros.
  static bool is_made_as_view(int64_t rows, int64_t columns);
  // Rounds the elements that the operand stores.
  void store(const Elements& operand) const;

  int64_t rows() const { return rows_; }
  int64_t columns() const { return columns_; }
  int64_t diagonal_length() const { return rows_ < columns_ ? rows_ : columns_; }
  bool is_empty() const { return rows_ == 0 || columns_ == 0; }
  Scalar& operator()(int64_t row, int64_t column) { return values()[row + column * rows_]; }
  Scalar operator()(int64_t row, int64_t column) const { return (*this)[row + column * rows_]; }
  Scalar& operator[](int64_t at) { return values()[at]; }
  Scalar operator[](int64_t at) const { return values_.empty() ? viewed_element(at) : values_[at]; }
  std::vector<Scalar>& values() {
    if (view_) [[unlikely]]
      drop_view();
    return values_;
  }
  const std::vector<Scalar>& values() const;
  const MatrixView* view() const { return view_.get(); }  // null unless it is one
  // Outside this there are only zeros. It is the whole matrix unless that is a view.
  Shape band_shape() const;
  // For any matrix, which must outlive the result and not change.
  MatrixView as_view() const;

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
  // With zeros above the diagonal of this depth.
  Matrix lower(int64_t depth = 0) const;
  Matrix upper() const;
  // Ones on the diagonal that lies `depth` below the main one, and zeros above it.
  Matrix unit_lower(int64_t depth = 0) const;
  // The lower triangle, and above it the transpose of that. If that is conjugated, the diagonal is made real.
  Matrix mirrored(bool conjugates) const;
  // With the other's elements from this depth below the main diagonal on.
  Matrix with_lower(const Matrix& other, int64_t depth) const;
  // With change(j, column) applied to each column in turn. That may make a real matrix complex only if this says so.
  Matrix with_changed_columns(const std::function<void(int64_t, Scalar*)>& change, bool gets_complex = false) const;
  // With change(elements) applied to pieces of the columns. It must leave zeros as they are, so a band stays a band.
  Matrix with_changed_elements(const std::function<void(std::span<Scalar>)>& change, bool gets_complex = false) const;
  // Multiplies every element.
  void scale(Scalar factor);

 private:
  Scalar viewed_element(int64_t at) const;
  void drop_view();

  int64_t rows_ = 0;
  int64_t columns_ = 0;
  std::shared_ptr<const MatrixView> view_;
  mutable std::vector<Scalar> values_;  // empty in a view, until they are needed
  mutable int64_t elements_viewed_ = 0;
};

}  // namespace ksweep::lapack

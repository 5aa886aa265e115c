#include "families/lapack/algebra/matrix.hpp"

#include <algorithm>
#include <span>

#include "base/parallel.hpp"
#include "operands/elements.hpp"

namespace ksweep::lapack {
namespace {

std::vector<Scalar> expanded(const MatrixView& view) {
  std::vector<Scalar> values(view.rows() * view.columns());
  if (!values.empty()) view.copy_to(reinterpret_cast<double*>(values.data()), {2, 2 * view.rows(), 1});
  return values;
}

// A few columns at a time, so that a transposed view is read in whole cache lines.
void store_view(const MatrixView& whole, const Elements& operand) {
  constexpr int64_t panel_width = 48;
  const Shape& shape = operand.shape;
  const MatrixView view = whole.within(-shape.above, shape.below);
  const int64_t width = operand.type->parts;
  const int64_t panels = (shape.columns + panel_width - 1) / panel_width;
  in_parallel(panels, operand.count(), [&](int64_t begin, int64_t end) {
    std::vector<double> panel;
    for (int64_t step = begin; step < end; ++step) {
      // From both ends, since the panels of a triangle differ in size.
      const int64_t first = panel_width * (step % 2 == 0 ? step / 2 : panels - 1 - step / 2);
      const int64_t count = std::min(panel_width, shape.columns - first);
      const int64_t top = std::clamp<int64_t>(first - shape.above, 0, shape.rows);
      const int64_t length = std::min(shape.rows, first + count + shape.below) - top;
      const int64_t leading = length * width + 8;  // lest the columns all fall into the same sets of the cache
      panel.assign(count * leading, 0);
      view.block(top, first, length, count).copy_to(panel.data(), {width, leading, width - 1});
      shape.for_each_line(first, first + count, [&](const Line& line) {
        operand.write(line.at, line.count, &panel[(line.index - first) * leading + (line.first - top) * width]);
      });
    }
  });
}

// Calls change(j, elements) on what the shape has of each column in turn.
Matrix changed_within(const MatrixView& view, const Shape& shape,
                      const std::function<void(int64_t, std::span<Scalar>)>& change, bool gets_complex) {
  constexpr int64_t panel_width = 16;
  const auto top_of = [&](int64_t j) { return std::clamp<int64_t>(j - shape.above, 0, shape.rows); };
  const auto end_of = [&](int64_t j) { return std::min(shape.rows, j + shape.below + 1); };
  std::vector<Scalar> panel;
  return Matrix::by_columns(shape, gets_complex || view.is_complex(), [&](int64_t j, Scalar* column) {
    const int64_t first = j - j % panel_width;
    const int64_t width = std::min(panel_width, shape.columns - first);
    const int64_t height = end_of(first + width - 1) - top_of(first);
    if (j == first) panel = expanded(view.block(top_of(first), first, height, width));
    const std::span elements(column + top_of(j), column + end_of(j));
    std::copy_n(panel.data() + (j - first) * height + top_of(j) - top_of(first), elements.size(), elements.begin());
    change(j, elements);
  });
}

}  // namespace

Matrix::Matrix(MatrixView view) : rows_(view.rows()), columns_(view.columns()) {
  if (is_worth_view(rows_, columns_)) {
    view_ = std::make_shared<const MatrixView>(std::move(view));
  } else {
    values_ = expanded(view);
  }
}

Matrix Matrix::viewing(const Elements& operand) {
  const Shape& shape = operand.shape;
  const bool suits = is_worth_view(shape.rows, shape.columns) && !shape.by_rows && !operand.type->is_integer;
  return suits ? Matrix(MatrixView(operand)) : of(operand);
}

bool Matrix::is_made_as_view(int64_t rows, int64_t columns) {
  return is_worth_view(rows, columns) && rows * columns >= int64_t{128} * 128;
}

Matrix Matrix::by_columns(const Shape& shape, bool is_complex, const std::function<void(int64_t, Scalar*)>& fill) {
  if (!is_made_as_view(shape.rows, shape.columns)) {
    Matrix matrix(shape.rows, shape.columns);
    for (int64_t j = 0; j < shape.columns; ++j) fill(j, matrix.values_.data() + j * shape.rows);
    return matrix;
  }
  const ViewedMemory memory(shape, is_complex);
  std::vector<Scalar> column(shape.rows);
  shape.for_each_line([&](const Line& line) {
    fill(line.index, column.data());
    double* parts = memory.parts() + line.at * (is_complex ? 2 : 1);
    for (Scalar& value : std::span(column).subspan(line.first, line.count)) {
      *parts++ = value.real();
      if (is_complex) *parts++ = value.imag();
      value = 0;
    }
  });
  return Matrix(memory.view());
}

Matrix Matrix::with_diagonal(const Matrix& values, int64_t rows, int64_t columns) {
  const bool is_complex = std::ranges::any_of(values.values(), [](Scalar value) { return value.imag() != 0; });
  return by_columns({.rows = rows, .columns = columns, .below = 0, .above = 0}, is_complex,
                    [&](int64_t j, Scalar* column) {
                      if (j < values.rows()) column[j] = values[j];
                    });
}

const std::vector<Scalar>& Matrix::values() const {
  if (view_ && values_.empty()) values_ = expanded(*view_);
  return values_;
}

void Matrix::drop_view() {
  if (values_.empty()) values_ = expanded(*view_);
  view_.reset();
}

Scalar Matrix::viewed_element(int64_t at) const {
  constexpr int64_t relative_cost = 64;
  if (++elements_viewed_ * relative_cost > rows_ * columns_) return values()[at];
  return expanded(view_->block(at % rows_, at / rows_, 1, 1))[0];
}

Shape Matrix::band_shape() const {
  return {.rows = rows_,
          .columns = columns_,
          .below = view_ ? std::clamp<int64_t>(view_->most_depth(), 0, rows_) : rows_,
          .above = view_ ? std::clamp<int64_t>(-view_->least_depth(), 0, columns_) : columns_};
}

MatrixView Matrix::as_view() const {
  if (view_) return *view_;
  return MatrixView({"",
                     &element_type(KSWEEP_TYPE_C64),
                     {.rows = rows_, .columns = columns_},
                     reinterpret_cast<std::byte*>(values_.data())});
}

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
  if (view_ && !operand.shape.by_rows && operand.shape.columns > 1) return store_view(*view_, operand);
  operand.transform([&](int64_t i, int64_t j, Scalar /*old*/) { return (*this)(i, j); });
}

Matrix Matrix::transposed() const {
  if (view_) return Matrix(view_->transposed());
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
  if (view_) return Matrix(view_->transposed().conjugated());
  Matrix result = transposed();
  for (Scalar& value : result.values_) value = conj(value);
  return result;
}

Matrix Matrix::flipped() const {
  if (view_) return Matrix(view_->flipped());
  Matrix result = *this;
  std::ranges::reverse(result.values_);
  return result;
}

Matrix Matrix::block(int64_t first_row, int64_t first_column, int64_t row_count, int64_t column_count) const {
  if (view_) return Matrix(view_->block(first_row, first_column, row_count, column_count));
  Matrix result(row_count, column_count);
  for (int64_t j = 0; j < column_count && row_count > 0; ++j)
    std::copy_n(&values_[first_row + (first_column + j) * rows_], row_count, &result(0, j));
  return result;
}

void Matrix::set_block(int64_t first_row, int64_t first_column, const Matrix& part) {
  for (int64_t j = 0; j < part.columns_ && part.rows_ > 0; ++j)
    std::copy_n(&part.values()[j * part.rows_], part.rows_, &(*this)(first_row, first_column + j));
}

Matrix Matrix::band(int64_t depth) const {
  const int64_t row = std::max<int64_t>(0, depth);
  const int64_t column = row - depth;
  Matrix vector(std::max<int64_t>(0, std::min(rows_ - row, columns_ - column)), 1);
  if (view_ && vector.rows_ > 0) {
    view_->block(row, column, vector.rows_, vector.rows_)
        .within(0, 0)
        .copy_to(reinterpret_cast<double*>(vector.values_.data()), {2, 0, 1});
    return vector;
  }
  for (int64_t i = 0; i < vector.rows_; ++i) vector[i] = (*this)(row + i, column + i);
  return vector;
}

void Matrix::set_band(int64_t depth, const Matrix& vector) {
  const int64_t row = std::max<int64_t>(0, depth);
  const int64_t column = row - depth;
  if (!view_ || !is_made_as_view(rows_, columns_) || vector.rows_ != std::min(rows_ - row, columns_ - column)) {
    for (int64_t i = 0; i < vector.rows_; ++i) (*this)(row + i, column + i) = vector[i];
    return;
  }
  // The new band is the main diagonal of a larger matrix. Leaving out rows moves it to the right, and columns down.
  const int64_t rows_left_out = column;
  const int64_t columns_left_out = row;
  Matrix values(std::max(rows_, columns_) + row + column, 1);
  values.set_block(row + column, 0, vector);
  const MatrixView band =
      with_diagonal(values, values.rows_, values.rows_).view_->block(rows_left_out, columns_left_out, rows_, columns_);
  *this = Matrix(view_->within(-unbounded, depth - 1).joined(band).joined(view_->within(depth + 1, unbounded)));
}

Matrix Matrix::lower(int64_t depth) const {
  if (view_) return Matrix(view_->within(depth, unbounded));
  Matrix result = *this;
  for (int64_t j = 0; j < columns_ && rows_ > 0; ++j)
    std::fill_n(&result(0, j), std::clamp<int64_t>(j + depth, 0, rows_), 0);
  return result;
}

Matrix Matrix::upper() const {
  if (view_) return Matrix(view_->within(-unbounded, 0));
  Matrix result = *this;
  for (int64_t j = 0; j < std::min(columns_, rows_ - 1); ++j) std::fill_n(&result(j + 1, j), rows_ - j - 1, 0);
  return result;
}

Matrix Matrix::unit_lower(int64_t depth) const {
  if (view_)
    return Matrix(view_->within(depth + 1, unbounded).joined(MatrixView(rows_, columns_, 1).within(depth, depth)));
  Matrix result = *this;
  for (int64_t j = 0; j < columns_ && rows_ > 0; ++j) {
    std::fill_n(&result(0, j), std::min(j + depth, rows_), 0);
    if (j + depth < rows_) result(j + depth, j) = 1;
  }
  return result;
}

Matrix Matrix::mirrored(bool conjugates) const {
  if (view_) {
    Matrix main = band(0);
    const ViewedMemory diagonal({.rows = rows_, .columns = columns_, .below = 0, .above = 0}, false);
    for (int64_t i = 0; i < rows_; ++i) diagonal.parts()[i] = main[i].real();
    const MatrixView below = view_->within(1, unbounded);
    return Matrix(conjugates ? below.joined(diagonal.view()).joined(below.transposed().conjugated())
                             : view_->within(0, unbounded).joined(below.transposed()));
  }
  Matrix result = *this;
  for (int64_t j = 0; j < columns_; ++j) {
    if (conjugates) result(j, j).imag(0);
    for (int64_t i = j + 1; i < rows_; ++i) result(j, i) = conjugates ? conj(result(i, j)) : result(i, j);
  }
  return result;
}

Matrix Matrix::with_lower(const Matrix& other, int64_t depth) const {
  if (view_ && other.view_)
    return Matrix(view_->within(-unbounded, depth - 1).joined(other.view_->within(depth, unbounded)));
  Matrix result = *this;
  for (int64_t j = 0; j < columns_; ++j) {
    for (int64_t i = std::max<int64_t>(0, j + depth); i < rows_; ++i) result(i, j) = other(i, j);
  }
  return result;
}

Matrix Matrix::with_changed_columns(const std::function<void(int64_t, Scalar*)>& change, bool gets_complex) const {
  const Shape whole{.rows = rows_, .columns = columns_};
  const auto change_column = [&](int64_t j, std::span<Scalar> column) { change(j, column.data()); };
  if (view_) return changed_within(*view_, whole, change_column, gets_complex);
  return by_columns(whole, true, [&](int64_t j, Scalar* column) {
    std::copy_n(values_.data() + j * rows_, rows_, column);
    change(j, column);
  });
}

Matrix Matrix::with_changed_elements(const std::function<void(std::span<Scalar>)>& change, bool gets_complex) const {
  if (!view_) {
    Matrix result = *this;
    change(result.values_);
    return result;
  }
  const auto change_column = [&](int64_t /*j*/, std::span<Scalar> column) { change(column); };
  return changed_within(*view_, band_shape(), change_column, gets_complex);
}

void Matrix::scale(Scalar factor) {
  const auto multiply = [&](std::span<Scalar> values) {
    for (Scalar& value : values) value *= factor;
  };
  if (!view_) return multiply(values_);
  if (factor != 1.0) *this = with_changed_elements(multiply, factor.imag() != 0);
}

}  // namespace ksweep::lapack

#pragma once

#include <algorithm>
#include <vector>

#include "simd/products.hpp"
#include "simd/vectors.hpp"
#include "space/value.hpp"

namespace ksweep {

// Some adjacent rows and columns of a matrix.
struct Region {
  int64_t row = 0;
  int64_t column = 0;
  int64_t rows = 0;
  int64_t columns = 0;

  int64_t end_row() const { return row + rows; }
  int64_t end_column() const { return column + columns; }
  Region transpose() const { return {column, row, columns, rows}; }

  // Calls visit(Region) on pieces of at most this size, going down before going across.
  template <class Visit>
  void for_each_piece(int64_t most_rows, int64_t most_columns, Visit&& visit) const {
    for (int64_t j = column; j < end_column(); j += most_columns) {
      for (int64_t i = row; i < end_row(); i += most_rows)
        visit(Region{i, j, std::min(most_rows, end_row() - i), std::min(most_columns, end_column() - j)});
    }
  }
};

// A small matrix of doubles, stored by columns. A complex one has a plane for each part. Checks go through large
// operands tile by tile, so that they work in the cache and need no copy of the whole.
class Tile {
 public:
  Tile();
  Tile(const Tile&) = delete;
  Tile& operator=(const Tile&) = delete;
  ~Tile();

  // Leaves the elements unspecified.
  void resize(int64_t rows, int64_t columns, int parts);
  void assign_zeros(int64_t rows, int64_t columns, int parts);
  // |re| + |im| of each element of another.
  void assign_magnitudes(const Tile& other);
  void assign_transpose(const Tile& other);
  // For a tile of one row or one column, whose elements need not move.
  void transpose_vector() { std::swap(rows_, columns_); }

  int64_t rows() const { return rows_; }
  int64_t columns() const { return columns_; }
  int64_t count() const { return rows_ * columns_; }
  int parts() const { return parts_; }
  double* data(int part = 0) const { return first_ + part * plane_size_; }
  Block<double> plane(int part = 0) const { return {data(part), rows_, columns_}; }
  Scalar get(int64_t at) const { return {first_[at], parts_ == 2 ? data(1)[at] : 0}; }
  Scalar get(int64_t row, int64_t column) const { return get(row + column * rows_); }
  void set(int64_t row, int64_t column, Scalar value) const {
    plane(0)(row, column) = value.real();
    if (parts_ == 2) plane(1)(row, column) = value.imag();
  }

 private:
  std::vector<double> memory_;
  double* first_ = nullptr;
  int64_t plane_size_ = 0;
  int64_t rows_ = 0;
  int64_t columns_ = 0;
  int parts_ = 1;
};

// A complex product is four real ones. Calls add(left part, right part, part of the result, sign) for each of them, or
// for the only one.
template <class Add>
void for_each_real_product(int parts, Add&& add) {
  for (int left = 0; left < parts; ++left) {
    for (int right = 0; right < parts; ++right) add(left, right, left ^ right, left + right == 2 ? -1 : 1);
  }
}

}  // namespace ksweep

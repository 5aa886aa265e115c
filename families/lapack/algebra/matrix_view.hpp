#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "operands/elements.hpp"

namespace ksweep::lapack {

// A matrix that is read where its elements lie, in their own precision. Transposing it, or taking a block or a
// triangle, copies nothing. It is made of pieces that do not overlap, and is 0 elsewhere.
class MatrixView {
 public:
  // With the triangle or the diagonal that the operand implies. It must be stored by columns, and must outlive the view
  // unless `owner` keeps it.
  explicit MatrixView(const Elements& operand, const std::shared_ptr<const void>& owner = {});
  MatrixView(int64_t rows, int64_t columns, Scalar everywhere);

  int64_t rows() const { return rows_; }
  int64_t columns() const { return columns_; }
  bool is_complex() const;
  // No element lies less deep below the main diagonal than this. Above it, depths are negative.
  int64_t least_depth() const;
  int64_t most_depth() const;

  MatrixView transposed() const;
  MatrixView conjugated() const;
  MatrixView flipped() const;
  MatrixView block(int64_t first_row, int64_t first_column, int64_t row_count, int64_t column_count) const;
  // With zeros outside these depths.
  MatrixView within(int64_t least, int64_t most) const;
  // The other must have the same size, and elements only where this has none.
  MatrixView joined(const MatrixView& other) const;

  // Elements that follow each other in a column or a row.
  struct Run {
    int64_t row;
    int64_t column;
    int64_t count;  // at most chunk_elements
    bool is_along_row;
    bool needs_conjugation;
    const double* parts;
  };
  // Threads can each take some of the shares, which together have every element once.
  struct Share {
    int64_t index;
    int64_t count;
  };
  // `as_complex` gives two parts for each element. Without it the view must be real.
  void for_each_run(bool as_complex, Share share, const std::function<void(const Run&)>& visit) const;

  // Where copy_to puts the element (i, j): at i * down + j * across, and its imaginary part `imaginary` further on.
  struct Steps {
    int64_t down;
    int64_t across;
    int64_t imaginary;  // 0 to leave it out
  };
  // Leaves the places of its zeros as they are.
  void copy_to(double* target, Steps steps) const;

 private:
  struct Piece {
    Elements stored;  // with no data if every element is `constant`
    std::shared_ptr<const void> owner{};
    Scalar constant{};
    // The stored element that is the view's first. From there the view runs backwards if `step` is -1.
    int64_t first_row = 0;
    int64_t first_column = 0;
    int64_t step = 1;
    bool is_transposed = false;
    bool is_conjugated = false;
    // In the view.
    int64_t least_depth = -unbounded;
    int64_t most_depth = unbounded;

    void move_start(int64_t rows, int64_t columns);
    bool is_complex() const { return stored.data != nullptr ? stored.type->is_complex() : constant.imag() != 0; }
    // `count` stored elements from `at` on, in the view's order. The result may point to the operand, or to `chunk`.
    const double* read(int64_t at, int64_t count, bool as_complex, Chunk& chunk) const;
  };

  int64_t rows_;
  int64_t columns_;
  std::vector<Piece> pieces_;
};

// Memory for a matrix of doubles that is being made, in the compact form of its shape. It starts as zeros.
class ViewedMemory {
 public:
  ViewedMemory(const Shape& shape, bool is_complex);

  double* parts() const { return reinterpret_cast<double*>(elements_.data); }
  MatrixView view() const { return MatrixView(elements_, owner_); }

 private:
  Elements elements_;
  std::shared_ptr<const void> owner_;
};

}  // namespace ksweep::lapack

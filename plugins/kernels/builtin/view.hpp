#pragma once

#include <cstdlib>
#include <tuple>
#include <utility>

#include "ksweep/plugin.h"

namespace ksweep::plugin {

// A matrix within an operand, as the kernels take it. A vector is one column.
struct View {
  // The bits of `structure`.
  static constexpr int32_t lower = 1;
  static constexpr int32_t upper = 2;
  static constexpr int32_t unit = 4;
  static constexpr int32_t mirrored = 8;
  static constexpr int32_t conjugated = 16;

  const ksweep_operand* operand;
  int64_t first;
  int64_t rows;
  int64_t columns;
  int64_t row_step;
  int64_t column_step;
  int32_t structure = 0;

  explicit View(const ksweep_operand& whole)
      : operand(&whole),
        first(whole.offset + whole.origin),
        rows(whole.extents[0]),
        columns(whole.rank > 1 ? whole.extents[1] : 1),
        row_step(whole.strides[0]),
        column_step(whole.rank > 1 ? whole.strides[1] : 0) {}

  // The arguments for a kernel's MATRIX macro.
  auto arguments() const { return std::tuple(operand, first, row_step, column_step); }

  int32_t triangle() const { return structure & (lower | upper); }
  bool runs_along_rows() const {
    return std::abs(column_step) == std::abs(row_step) ? columns > rows : std::abs(column_step) < std::abs(row_step);
  }

  // With these bits of its structure flipped.
  View with(int32_t bits) const {
    View view = *this;
    view.structure ^= bits;
    return view;
  }

  View transposed() const {
    View view = with_other_triangle();
    std::swap(view.rows, view.columns);
    std::swap(view.row_step, view.column_step);
    return view;
  }

  // With its rows and its columns in the opposite order.
  View reversed() const {
    View view = with_other_triangle();
    view.first += (rows - 1) * row_step + (columns - 1) * column_step;
    view.row_step = -row_step;
    view.column_step = -column_step;
    return view;
  }

  // A block of a triangle is either on the diagonal or wholly inside.
  View block(int64_t row, int64_t column, int64_t height, int64_t width) const {
    View view = *this;
    view.first += row * row_step + column * column_step;
    view.rows = height;
    view.columns = width;
    if (row != column) view.structure &= conjugated;
    return view;
  }

 private:
  View with_other_triangle() const { return with(triangle() != 0 ? lower | upper : 0); }
};

}  // namespace ksweep::plugin

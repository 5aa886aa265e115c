// Which elements of a matrix exist, and where they lie.
//
// A matrix is a sequence of lines: its columns, or its rows if it is stored by rows. A vector is one column. The
// elements that exist, line after line with nothing between them, are its compact form.
#pragma once

#include <algorithm>
#include <cstdint>

namespace ksweep {

// Counts stop growing here, so that a huge problem is refused for its size and nothing overflows.
inline constexpr int64_t unbounded = int64_t{1} << 56;

int64_t saturating_product(int64_t left, int64_t right);

enum class Symmetry { none, symmetric, hermitian };

struct Line {
  int64_t index;
  int64_t first;  // the position of its first element that exists
  int64_t count;
  int64_t at;  // that element's place in the compact form
};

struct Shape {
  int64_t rows = 0;
  int64_t columns = 0;
  bool by_rows = false;
  int64_t below = unbounded;  // how many diagonals exist below the main one
  int64_t above = unbounded;
  Symmetry symmetry = Symmetry::none;  // if any, the missing triangle mirrors the other
  bool unit_diagonal = false;          // the diagonal is all ones, and is not stored
  bool is_vector = false;
  bool is_scalar = false;  // one number, which is named without indices

  bool operator==(const Shape&) const = default;

  int64_t lines() const { return by_rows ? rows : columns; }
  int64_t line_length() const { return by_rows ? columns : rows; }
  bool is_full() const { return below == unbounded && above == unbounded; }
  // How far a line reaches on each side of the diagonal.
  int64_t before() const { return by_rows ? below : above; }
  int64_t after() const { return by_rows ? above : below; }

  int64_t count() const { return count_in_first(lines()); }
  int64_t count_in_first(int64_t line_count) const;

  // Calls visit(Line) for the lines in [begin, end) that have elements.
  template <class Visit>
  void for_each_line(int64_t begin, int64_t end, Visit&& visit) const {
    const int64_t reach_before = before() - (unit_diagonal && before() == 0 ? 1 : 0);
    const int64_t reach_after = after() - (unit_diagonal && before() != 0 ? 1 : 0);
    int64_t at = begin == 0 ? 0 : count_in_first(begin);
    for (int64_t index = begin; index < end; ++index) {
      const int64_t first = std::max<int64_t>(0, index - reach_before);
      if (first >= line_length()) break;
      const int64_t count = std::min(line_length(), index + reach_after + 1) - first;
      if (count <= 0) continue;
      visit(Line{index, first, count, at});
      at += count;
    }
  }
  template <class Visit>
  void for_each_line(Visit&& visit) const {
    for_each_line(0, lines(), visit);
  }
};

enum class Storage { full, band, packed };

// A shape in a buffer. All distances count elements.
struct Layout {
  Shape shape;
  Storage storage = Storage::full;
  int64_t offset = 0;
  int64_t leading = 0;  // from one line to the next
  int64_t step = 1;     // within a line; if it is negative, the line starts at its highest address

  bool operator==(const Layout&) const = default;

  int64_t least_leading() const;
  // From the first element that BLAS may address to the last; the last line has no padding.
  int64_t span() const;
  int64_t buffer_elements() const { return std::min(offset, unbounded) + span(); }
  // Where a line's first element lies in the buffer.
  int64_t start_of(const Line& line) const;
  // Whether the buffer, from `offset` on, is just the compact form.
  bool is_compact() const { return step == 1 && shape.count() == span(); }
};

}  // namespace ksweep

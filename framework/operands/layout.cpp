#include "operands/layout.hpp"

namespace ksweep {
namespace {

__extension__ using Wide = __int128;

int64_t saturate(Wide count) { return static_cast<int64_t>(std::min<Wide>(count, unbounded)); }
Wide triangle(Wide side) { return side > 0 ? side * (side + 1) / 2 : 0; }

// Counts the elements that lie `distance` or more after the diagonal, in `lines` lines of `length` each.
Wide beyond(Wide lines, Wide length, Wide distance) {
  return triangle(length - distance) - triangle(length - distance - lines);
}

Wide magnitude(int64_t value) { return value < 0 ? -Wide{value} : Wide{value}; }

}  // namespace

int64_t saturating_product(int64_t left, int64_t right) { return saturate(Wide{left} * right); }

int64_t Shape::count_in_first(int64_t line_count) const {
  if (is_full()) return saturating_product(line_count, line_length());
  const Wide all = Wide{line_count} * line_length();
  const Wide diagonal = unit_diagonal ? std::min(line_count, line_length()) : 0;
  return saturate(all - beyond(line_count, line_length(), Wide{after()} + 1) -
                  beyond(line_length(), line_count, Wide{before()} + 1) - diagonal);
}

int64_t Layout::least_leading() const {
  if (storage == Storage::band) return saturate(Wide{shape.below} + shape.above + 1);
  return std::max<int64_t>(1, shape.line_length());
}

int64_t Layout::span() const {
  if (shape.rows == 0 || shape.columns == 0) return 0;
  if (storage == Storage::packed) return saturate(triangle(shape.rows));
  const Wide last_line = storage == Storage::band ? least_leading() : (shape.line_length() - 1) * magnitude(step) + 1;
  return saturate(Wide{shape.lines() - 1} * leading + last_line);
}

int64_t Layout::start_of(const Line& line) const {
  switch (storage) {
    case Storage::band: return offset + line.index * leading + shape.before() + line.first - line.index;
    case Storage::packed:
      return offset + line.first +
             (shape.after() == 0 ? line.index * (line.index + 1) : line.index * (2 * shape.rows - line.index - 1)) / 2;
    case Storage::full: break;
  }
  const int64_t origin = step < 0 ? (1 - shape.line_length()) * step : 0;
  return offset + origin + line.index * leading + line.first * step;
}

}  // namespace ksweep

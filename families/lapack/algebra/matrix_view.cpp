#include "families/lapack/algebra/matrix_view.hpp"

#include <algorithm>
#include <utility>

#include "operands/arena.hpp"

namespace ksweep::lapack {

MatrixView::MatrixView(const Elements& operand, const std::shared_ptr<const void>& owner)
    : rows_(operand.shape.rows), columns_(operand.shape.columns) {
  const Shape& shape = operand.shape;
  pieces_.push_back({.stored = operand, .owner = owner, .least_depth = -shape.above, .most_depth = shape.below});
  if (shape.symmetry != Symmetry::none) {
    const MatrixView mirrored = (shape.above == 0 ? within(1, unbounded) : within(-unbounded, -1)).transposed();
    *this = joined(shape.symmetry == Symmetry::hermitian ? mirrored.conjugated() : mirrored);
  }
  if (shape.unit_diagonal) *this = joined(MatrixView(rows_, columns_, 1).within(0, 0));
}

MatrixView::MatrixView(int64_t rows, int64_t columns, Scalar everywhere)
    : rows_(rows),
      columns_(columns),
      pieces_{{.stored = {.shape = {.rows = rows, .columns = columns}}, .constant = everywhere}} {}

bool MatrixView::is_complex() const { return std::ranges::any_of(pieces_, &Piece::is_complex); }

int64_t MatrixView::least_depth() const {
  return pieces_.empty() ? rows_ : std::ranges::min_element(pieces_, {}, &Piece::least_depth)->least_depth;
}

int64_t MatrixView::most_depth() const {
  return pieces_.empty() ? -columns_ : std::ranges::max_element(pieces_, {}, &Piece::most_depth)->most_depth;
}

void MatrixView::Piece::move_start(int64_t rows, int64_t columns) {
  first_row += step * (is_transposed ? columns : rows);
  first_column += step * (is_transposed ? rows : columns);
  least_depth -= rows - columns;
  most_depth -= rows - columns;
}

MatrixView MatrixView::transposed() const {
  MatrixView result = *this;
  std::swap(result.rows_, result.columns_);
  for (Piece& piece : result.pieces_) {
    piece.is_transposed = !piece.is_transposed;
    piece.least_depth = -std::exchange(piece.most_depth, -piece.least_depth);
  }
  return result;
}

MatrixView MatrixView::conjugated() const {
  MatrixView result = *this;
  for (Piece& piece : result.pieces_) piece.is_conjugated = !piece.is_conjugated;
  return result;
}

MatrixView MatrixView::flipped() const {
  MatrixView result = *this;
  for (Piece& piece : result.pieces_) {
    piece.move_start(rows_ - 1, columns_ - 1);
    piece.step = -piece.step;
    piece.least_depth = -std::exchange(piece.most_depth, -piece.least_depth);
  }
  return result;
}

MatrixView MatrixView::block(int64_t first_row, int64_t first_column, int64_t row_count, int64_t column_count) const {
  MatrixView result = *this;
  result.rows_ = row_count;
  result.columns_ = column_count;
  for (Piece& piece : result.pieces_) piece.move_start(first_row, first_column);
  return result;
}

MatrixView MatrixView::within(int64_t least, int64_t most) const {
  MatrixView result = *this;
  for (Piece& piece : result.pieces_) {
    piece.least_depth = std::max(piece.least_depth, least);
    piece.most_depth = std::min(piece.most_depth, most);
  }
  std::erase_if(result.pieces_, [](const Piece& piece) { return piece.least_depth > piece.most_depth; });
  return result;
}

MatrixView MatrixView::joined(const MatrixView& other) const {
  MatrixView result = *this;
  result.pieces_.insert(result.pieces_.end(), other.pieces_.begin(), other.pieces_.end());
  return result;
}

const double* MatrixView::Piece::read(int64_t at, int64_t count, bool as_complex, Chunk& chunk) const {
  const int64_t width = is_complex() ? 2 : 1;
  if (stored.data == nullptr) {
    for (int64_t i = 0; i < count * width; ++i) chunk[i] = i % width == 0 ? constant.real() : constant.imag();
  } else if (stored.type->part_bytes == sizeof(double) && step > 0 && is_complex() == as_complex) {
    return reinterpret_cast<const double*>(stored.data) + at * width;
  } else {
    stored.read(at, count, chunk.data());
  }
  if (step < 0) std::reverse(chunk.begin(), chunk.begin() + count * width);
  for (int64_t i = 0; step < 0 && width == 2 && i < count; ++i) std::swap(chunk[2 * i], chunk[2 * i + 1]);
  for (int64_t i = count - 1; as_complex && width == 1 && i >= 0; --i) {
    chunk[2 * i] = chunk[i];
    chunk[2 * i + 1] = 0;
  }
  return chunk.data();
}

// A stored column is a line of the view: a column, or a row if the piece is transposed.
void MatrixView::for_each_run(bool as_complex, Share share, const std::function<void(const Run&)>& visit) const {
  Chunk chunk;  // NOLINT(cppcoreguidelines-pro-type-member-init): written before use
  for (const Piece& piece : pieces_) {
    const bool is_row = piece.is_transposed;
    const int64_t lines = is_row ? rows_ : columns_;
    const int64_t length = is_row ? columns_ : rows_;
    // A position in line k lies between k + earliest and k + latest.
    const int64_t earliest = is_row ? -piece.most_depth : piece.least_depth;
    const int64_t latest = is_row ? -piece.least_depth : piece.most_depth;
    const int64_t first_line = std::max(lines * share.index / share.count, -latest);
    const int64_t end_line = std::min(lines * (share.index + 1) / share.count, length - earliest);
    if (first_line >= end_line) continue;
    const auto visit_line = [&](const Line& stored) {
      const int64_t line = (stored.index - piece.first_column) * piece.step;
      const int64_t start =
          piece.step > 0 ? stored.first - piece.first_row : piece.first_row - (stored.first + stored.count - 1);
      const int64_t end = std::min({length, line + latest + 1, start + stored.count});
      for (int64_t place = std::max({int64_t{0}, line + earliest, start}); place < end; place += chunk_elements) {
        const int64_t count = std::min(chunk_elements, end - place);
        const int64_t top = piece.step > 0 ? piece.first_row + place : piece.first_row - (place + count - 1);
        visit({is_row ? line : place, is_row ? place : line, count, is_row, piece.is_conjugated,
               piece.read(stored.at + top - stored.first, count, as_complex, chunk)});
      }
    };
    const int64_t begin = piece.step > 0 ? piece.first_column + first_line : piece.first_column - (end_line - 1);
    piece.stored.shape.for_each_line(begin, begin + end_line - first_line, visit_line);
  }
}

void MatrixView::copy_to(double* target, Steps steps) const {
  const bool has_pairs = is_complex();
  const int64_t width = has_pairs ? 2 : 1;
  for_each_run(has_pairs, {0, 1}, [&](const Run& run) {
    double* first = target + run.row * steps.down + run.column * steps.across;
    const int64_t step = run.is_along_row ? steps.across : steps.down;
    if (step == width && steps.imaginary == width - 1 && !(has_pairs && run.needs_conjugation)) {
      std::copy_n(run.parts, run.count * width, first);
      return;
    }
    for (int64_t i = 0; i < run.count; ++i) first[i * step] = run.parts[i * width];
    for (int64_t i = 0; has_pairs && steps.imaginary != 0 && i < run.count; ++i)
      first[i * step + steps.imaginary] = run.needs_conjugation ? -run.parts[2 * i + 1] : run.parts[2 * i + 1];
  });
}

ViewedMemory::ViewedMemory(const Shape& shape, bool is_complex)
    : elements_{"", &element_type(is_complex ? KSWEEP_TYPE_C64 : KSWEEP_TYPE_F64), shape} {
  constexpr size_t worth_huge_pages = size_t{2} << 20U;
  const size_t bytes = shape.count() * elements_.type->bytes();
  if (bytes >= worth_huge_pages) {
    const auto arena = std::make_shared<Arena>();
    elements_.data = arena->reserve(bytes).data();  // newly mapped
    owner_ = arena;
  } else {
    const auto memory = std::make_shared<std::vector<double>>(bytes / sizeof(double) + 1);
    elements_.data = reinterpret_cast<std::byte*>(memory->data());
    owner_ = memory;
  }
}

}  // namespace ksweep::lapack

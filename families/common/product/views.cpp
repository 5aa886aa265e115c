#include "families/common/product/views.hpp"

#include "simd/vector_units.hpp"

namespace ksweep {
namespace {

KSWEEP_VECTORISED void separate_parts(const double* parts, int64_t count, double sign, double* real,
                                      double* imaginary) {
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) {
    real[i] = parts[2 * i];
    imaginary[i] = sign * parts[2 * i + 1];
  }
}

// Copies elements that follow each other both in the compact form and in the tile.
void read_run(const Elements& operand, int64_t from, int64_t count, bool conjugates, const Tile& tile, int64_t to) {
  if (tile.parts() == 1) return operand.read(from, count, tile.data() + to);
  alignas(64) Chunk parts;  // NOLINT(cppcoreguidelines-pro-type-member-init): written before use
  for (int64_t done = 0; done < count; done += chunk_elements) {
    const int64_t length = std::min(chunk_elements, count - done);
    operand.read(from + done, length, parts.data());
    separate_parts(parts.data(), length, conjugates ? -1 : 1, tile.data(0) + to + done, tile.data(1) + to + done);
  }
}

void write_run(const Elements& operand, int64_t to, int64_t count, const Tile& tile, int64_t from) {
  if (tile.parts() == 1) return operand.write(to, count, tile.data() + from);
  Chunk parts;  // NOLINT(cppcoreguidelines-pro-type-member-init): written before use
  for (int64_t done = 0; done < count; done += chunk_elements) {
    const int64_t length = std::min(chunk_elements, count - done);
    for (int64_t i = 0; i < length; ++i) {
      parts[2 * i] = tile.data(0)[from + done + i];
      parts[2 * i + 1] = tile.data(1)[from + done + i];
    }
    operand.write(to + done, length, parts.data());
  }
}

// The processor does not foresee reads of short pieces that lie far apart.
void prefetch(const Elements& operand, int64_t at, int64_t count) {
  constexpr int64_t cache_line = 64;
  constexpr int64_t most_bytes = 1024;
  const auto bytes = static_cast<int64_t>(operand.type->bytes());
  for (int64_t done = 0; done < std::min(count * bytes, most_bytes); done += cache_line)
    __builtin_prefetch(operand.data + at * bytes + done);
}

// The region's columns are the operand's lines.
void read_lines(const Elements& operand, const Region& region, bool conjugates, Tile& tile) {
  const Shape& shape = operand.shape;
  const bool has_all =
      region.end_row() - 1 - region.column < shape.after() && region.end_column() - 1 - region.row < shape.before();
  if (has_all) {
    tile.resize(region.rows, region.columns, operand.type->parts);
  } else {
    tile.assign_zeros(region.rows, region.columns, operand.type->parts);
  }
  if (shape.is_full() && region.rows == shape.line_length())
    return read_run(operand, region.column * region.rows, tile.count(), conjugates, tile, 0);
  constexpr int64_t lines_ahead = 4;
  shape.for_each_line(region.column, region.end_column(), [&](const Line& line) {
    const int64_t first = std::max(line.first, region.row);
    const int64_t count = std::min(line.first + line.count, region.end_row()) - first;
    if (count <= 0) return;
    const int64_t at = line.at + first - line.first;
    if (count < line.count && line.index + 2 * lines_ahead < region.end_column())
      prefetch(operand, at + lines_ahead * line.count, count);
    read_run(operand, at, count, conjugates, tile, first - region.row + (line.index - region.column) * region.rows);
  });
}

Elements without_symmetry(Elements operand) {
  operand.shape.symmetry = Symmetry::none;
  return operand;
}

}  // namespace

MatrixView::MatrixView(OperandValues operands, const Factor& factor)
    : operand_(operands[factor.operand]),
      is_transposed_(factor.transposed),
      is_conjugated_(factor.conjugated),
      has_real_diagonal_(operand_.shape.symmetry == Symmetry::hermitian && operand_.type->is_complex()),
      extent_(operand_.shape, is_transposed_) {}

MatrixView::MatrixView(const Elements& operand) : operand_(without_symmetry(operand)), extent_(operand_.shape, false) {}

MatrixView MatrixView::transpose() const {
  MatrixView view = *this;
  view.is_transposed_ = !is_transposed_;
  view.extent_ = Extent(operand_.shape, view.is_transposed_);
  return view;
}

MatrixView MatrixView::without_mirror_image() const {
  MatrixView view = *this;
  view.operand_ = without_symmetry(operand_);
  view.extent_ = Extent(view.operand_.shape, is_transposed_);
  return view;
}

Region MatrixView::trim(const Region& region) const {
  const int64_t row = std::max(region.row, region.column - extent_.above);
  const int64_t column = std::max(region.column, region.row - extent_.below);
  const int64_t rows = std::min(region.end_row(), region.end_column() + extent_.below) - row;
  const int64_t columns = std::min(region.end_column(), region.end_row() + extent_.above) - column;
  return rows > 0 && columns > 0 ? Region{row, column, rows, columns} : Region{region.row, region.column};
}

void MatrixView::read_stored(const Region& region, bool is_by_columns, bool conjugates, Tile& tile) const {
  if (is_by_columns) return read_lines(operand_, region, conjugates, tile);
  if (region.rows == 1 || region.columns == 1) {
    read_lines(operand_, region.transpose(), conjugates, tile);
    return tile.transpose_vector();
  }
  Tile lines;
  read_lines(operand_, region.transpose(), conjugates, lines);
  tile.assign_transpose(lines);
}

void MatrixView::read(const Region& region, Tile& tile) const {
  const Shape& shape = operand_.shape;
  const int64_t first_diagonal = std::max(region.row, region.column);
  const int64_t end_diagonal = std::min(region.end_row(), region.end_column());
  const bool stores_lower = (shape.above == 0) != is_transposed_;
  const bool has_image = shape.symmetry != Symmetry::none;
  const auto read_image = [&](Tile& image) {
    read_stored(region, !is_by_columns(), is_conjugated_ != has_real_diagonal_, image);
  };
  if (has_image && first_diagonal >= end_diagonal && (region.row > region.column) != stores_lower)
    return read_image(tile);
  read_stored(region, is_by_columns(), is_conjugated_, tile);
  if (has_image && first_diagonal < end_diagonal) {
    Tile image;
    read_image(image);
    for (int64_t i = first_diagonal; i < end_diagonal; ++i) image.set(i - region.row, i - region.column, 0);
    for (int part = 0; part < tile.parts(); ++part) add_multiple(tile.count(), 1, image.data(part), tile.data(part));
  }
  for (int64_t i = first_diagonal; i < end_diagonal && (has_real_diagonal_ || shape.unit_diagonal); ++i) {
    const int64_t row = i - region.row;
    const int64_t column = i - region.column;
    tile.set(row, column, shape.unit_diagonal ? 1 : tile.get(row, column).real());
  }
}

void MatrixView::write(const Region& region, const Tile& tile) const {
  Tile transposed;
  if (!is_by_columns()) transposed.assign_transpose(tile);
  const Tile& lines = is_by_columns() ? tile : transposed;
  const Region place = is_by_columns() ? region : region.transpose();
  const int64_t length = operand_.shape.line_length();
  if (place.rows == length) return write_run(operand_, place.column * length, lines.count(), lines, 0);
  for (int64_t j = 0; j < place.columns; ++j)
    write_run(operand_, (place.column + j) * length + place.row, place.rows, lines, j * place.rows);
}

EquationView::EquationView(const Equation& equation, OperandValues inputs, const Elements& result) : output(result) {
  terms.reserve(equation.terms.size());
  for (const Term& term : equation.terms) {
    if (term.left && inputs[term.left->operand].data == nullptr) continue;
    if (term.right && inputs[term.right->operand].data == nullptr) continue;
    TermView& view = terms.emplace_back(TermView{&term});
    if (term.left) view.left.emplace(inputs, *term.left);
    if (term.right) view.right.emplace(inputs, *term.right);
    if (term.left && !term.right) view.left = view.left->without_mirror_image();
  }
}

void EquationView::transpose() {
  is_transposed = !is_transposed;
  output = output.transpose();
  for (TermView& term : terms) {
    if (term.left) term.left = term.left->transpose();
    if (!term.right) continue;
    term.right = term.right->transpose();
    std::swap(term.left, term.right);
  }
}

}  // namespace ksweep

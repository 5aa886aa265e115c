#include "families/common/product/projection.hpp"

#include <bit>
#include <cmath>
#include <limits>
#include <mutex>

#include "base/parallel.hpp"
#include "simd/vector_units.hpp"

namespace ksweep {
namespace {

// Adding this leaves an integer below 2^51 in the low bits of a double, which vectorises where a cast does not.
constexpr double shifter = 0x1.8p52;

uint64_t wrapped(double integer) {
  return std::bit_cast<uint64_t>(integer + shifter) - std::bit_cast<uint64_t>(shifter);
}

// Integers modulo 2^64. A complex vector has all its real parts first.
struct Residues {
  Residues(int64_t count, int part_count) : length(count), parts(part_count), values(count * part_count) {}

  uint64_t* data(int part) { return values.data() + part * length; }
  const uint64_t* data(int part) const { return values.data() + part * length; }

  int64_t length;
  int parts;
  std::vector<uint64_t> values;
};

// out += sign * tile * in
KSWEEP_VECTORISED void add_columns(Block<const double> tile, const uint64_t* in, uint64_t sign, uint64_t* out) {
  for (int64_t j = 0; j < tile.columns; ++j) {
    const double* column = tile.column(j);
    const uint64_t weight = sign * in[j];
#pragma omp simd
    for (int64_t i = 0; i < tile.rows; ++i) out[i] += wrapped(column[i]) * weight;
  }
}

// out += sign * transpose(tile) * in
KSWEEP_VECTORISED void add_column_sums(Block<const double> tile, const uint64_t* in, uint64_t sign, uint64_t* out) {
  for (int64_t j = 0; j < tile.columns; ++j) {
    const double* column = tile.column(j);
    uint64_t sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t i = 0; i < tile.rows; ++i) sum += wrapped(column[i]) * in[i];
    out[j] += sign * sum;
  }
}

// Calls add(begin, end, out) on ranges of [0, count), and returns the sum of the threads' `out`.
template <class Add>
Residues sum_in_parallel(int64_t count, int64_t elements, int64_t length, int parts, Add add) {
  Residues total(0, parts);
  std::mutex mutex;
  // Each thread has a whole vector, which must stay small beside the matrix.
  in_parallel(count, elements - 64 * length, [&](int64_t begin, int64_t end) {
    Residues out(length, parts);
    add(begin, end, out);
    const std::lock_guard lock(mutex);
    for (size_t i = 0; i < total.values.size(); ++i) out.values[i] += total.values[i];
    total = std::move(out);
  });
  return total;
}

// matrix * in. Each tile first goes to prepare(tile, region, whether both are transposed).
template <class Prepare>
Residues multiply(const MatrixView& matrix, const Residues& in, Prepare prepare) {
  const bool is_transposed = !matrix.is_by_columns();
  const MatrixView lines = is_transposed ? matrix.transpose() : matrix;
  const Region whole = lines.whole();
  // Long pieces of the lines are quickest to read, but a mirror image lies across them.
  const bool has_image = matrix.operand().shape.symmetry != Symmetry::none;
  const int64_t rows = std::clamp<int64_t>(whole.rows, 1, has_image ? 128 : 2048);
  const int64_t columns = has_image ? rows : 2048 / rows;
  const bool is_real = std::all_of(in.data(1), in.data(in.parts), [](uint64_t part) { return part == 0; });
  const auto add_lines = [&](int64_t begin, int64_t end, Residues& out) {
    Tile tile;
    Region{0, begin, whole.rows, end - begin}.for_each_piece(rows, columns, [&](const Region& piece) {
      const Region region = lines.trim(piece);
      if (region.rows == 0) return;
      lines.read(region, tile);
      prepare(tile, region, is_transposed);
      for_each_real_product(in.parts, [&](int of_tile, int from, int to, int sign) {
        if (from == 1 && is_real) return;
        is_transposed
            ? add_column_sums(tile.plane(of_tile), in.data(from) + region.row, sign, out.data(to) + region.column)
            : add_columns(tile.plane(of_tile), in.data(from) + region.column, sign, out.data(to) + region.row);
      });
    });
  };
  return sum_in_parallel(whole.columns, matrix.operand().count(), matrix.extent().rows, in.parts, add_lines);
}

Residues multiply(const MatrixView& matrix, const Residues& in) {
  return multiply(matrix, in, [](const Tile& /*tile*/, const Region& /*region*/, bool /*is_transposed*/) {});
}

// One triangle of left * right, times `in`: row i takes a running sum of the columns of `right` up to the diagonal.
Residues multiply_triangle(const TermView& term, bool lower, const Residues& in) {
  constexpr int64_t side = 128;
  const MatrixView left_rows = term.left->transpose();
  const int64_t order = in.length;
  const auto add_terms = [&](int64_t begin, int64_t end, Residues& out) {
    Tile rows;
    Tile columns;
    for (int64_t k = begin; k < end; k += side) {
      Residues running(std::min(side, end - k), in.parts);
      for (int64_t done = 0; done < order; done += side) {
        const int64_t count = std::min(side, order - done);
        const Region region{k, lower ? done : order - done - count, running.length, count};
        left_rows.read(region, rows);
        term.right->read(region, columns);
        for (int64_t step = 0; step < count; ++step) {
          const int64_t j = lower ? step : count - 1 - step;
          const int64_t i = region.column + j;
          for (int part = 0; part < in.parts; ++part)
            add_columns(columns.plane(part).part(0, j, region.rows, 1), in.data(0) + i, 1, running.data(part));
          for_each_real_product(in.parts, [&](int of_row, int from, int to, int sign) {
            add_column_sums(rows.plane(of_row).part(0, j, region.rows, 1), running.data(from), sign, out.data(to) + i);
          });
        }
      }
    }
  };
  return sum_in_parallel(left_rows.extent().rows, term.left->operand().count(), order, in.parts, add_terms);
}

Residues project_term(const TermView& term, const Extent& output, const Residues& weights) {
  if (!term.left) return weights;
  if (!term.right) return multiply(*term.left, weights);
  if (std::min(output.below, output.above) == 0) return multiply_triangle(term, output.above == 0, weights);
  return multiply(*term.left, multiply(*term.right, weights));
}

// Multiplies by a power of two, and makes NaN of what is then no integer below 2^51. Returns whether all were.
KSWEEP_VECTORISED bool scale_to_integers(double* parts, int64_t count, double scale) {
  int64_t others = 0;
#pragma omp simd reduction(+ : others)
  for (int64_t i = 0; i < count; ++i) {
    const double part = parts[i] * scale;
    // Scaling may turn a subnormal number into 0.
    const bool holds = (std::abs(part) < 0x1p51) & (part + shifter - shifter == part) & ((part != 0) | (parts[i] == 0));
    parts[i] = holds ? part : std::numeric_limits<double>::quiet_NaN();
    others += holds ? 0 : 1;
  }
  return others == 0;
}

// output * weights, with the output in units of the grain. Rows with an element that is no integer go to `broken`.
Residues project_output(const MatrixView& output, double scale, const Residues& weights, std::vector<bool>& broken) {
  std::mutex mutex;
  return multiply(output, weights, [&](const Tile& tile, const Region& region, bool is_transposed) {
    for (int part = 0; part < tile.parts(); ++part) {
      if (scale_to_integers(tile.data(part), tile.count(), scale)) continue;
      const std::lock_guard lock(mutex);
      for (int64_t at = 0; at < tile.count(); ++at) {
        if (std::isnan(tile.data(part)[at]))
          broken[is_transposed ? region.column + at / region.rows : region.row + at % region.rows] = true;
      }
    }
  });
}

}  // namespace

std::vector<int64_t> wrong_rows(const EquationView& equation, int grain) {
  const Extent& output = equation.output.extent();
  const int parts = equation.output.operand().type->parts;
  const double scale = std::ldexp(1.0, -grain);
  RandomStream rng{static_cast<uint64_t>(equation.output.operand().count())};
  Residues weights(output.columns, parts);
  std::generate_n(weights.data(0), output.columns, [&] { return rng.next() | 1U; });

  std::vector<bool> broken(output.rows);
  Residues differences = project_output(equation.output, scale, weights, broken);
  for (const TermView& term : equation.terms) {
    if (!term.term->is_active()) continue;
    const Residues projected = project_term(term, output, weights);
    const Scalar scalar = term.term->scalar * scale;
    for_each_real_product(parts, [&](int of_scalar, int from, int to, double sign) {
      const uint64_t factor = wrapped(sign * (of_scalar == 0 ? scalar.real() : scalar.imag()));
      for (int64_t i = 0; i < output.rows; ++i) differences.data(to)[i] -= factor * projected.data(from)[i];
    });
  }
  std::vector<int64_t> rows;
  for (int64_t i = 0; i < output.rows; ++i) {
    if (broken[i] || differences.data(0)[i] != 0 || differences.data(parts - 1)[i] != 0) rows.push_back(i);
  }
  return rows;
}

}  // namespace ksweep

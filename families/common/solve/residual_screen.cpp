#include "families/common/solve/residual_screen.hpp"

#include <bit>
#include <cmath>
#include <limits>

#include "base/parallel.hpp"
#include "families/common/product/column_groups.hpp"
#include "families/common/solve/diagonal_rest.hpp"
#include "simd/vector_units.hpp"

namespace ksweep {
namespace {

// Each part keeps its sign and significand, and takes its exponent from sizes[i * step]. Zeros stay.
KSWEEP_VECTORISED void replace_exponents(int64_t count, const double* sizes, int64_t step, double* parts) {
  constexpr auto exponent_bits = std::bit_cast<uint64_t>(std::numeric_limits<double>::infinity());
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) {
    const uint64_t one = parts[i] == 0 ? 0 : std::bit_cast<uint64_t>(1.0);
    const auto significand = std::bit_cast<double>((std::bit_cast<uint64_t>(parts[i]) & ~exponent_bits) | one);
    parts[i] = significand * (step == 0 ? sizes[0] : sizes[i]);
  }
}

KSWEEP_VECTORISED void lower_to_least_in_rows(Block<const double> tile, double* least) {
  for (int64_t j = 0; j < tile.columns; ++j) {
#pragma omp simd
    for (int64_t i = 0; i < tile.rows; ++i) least[i] = tile(i, j) < least[i] ? tile(i, j) : least[i];
  }
}

// Whether each element is within its row's limit, and that is finite.
KSWEEP_VECTORISED bool are_within_row_limits(Block<const double> sums, const double* limits) {
  int64_t beyond = 0;
  for (int64_t j = 0; j < sums.columns; ++j) {
#pragma omp simd reduction(+ : beyond)
    for (int64_t i = 0; i < sums.rows; ++i) beyond += std::abs(sums(i, j)) + 0 * limits[i] <= limits[i] ? 0 : 1;
  }
  return beyond == 0;
}

// A blocked solve rounds each side a few times. One that rounds it for every term gets no row cleared.
int64_t widest_group_of(const Systems& systems, const SolveTolerance& tolerance) {
  constexpr double honest_roundoffs = 2.7;
  const double limit = tolerance.rounding(1, 1) / std::sqrt(systems.type().parts);
  return ColumnGroups::widest_for(limit / (honest_roundoffs * systems.type().unit_roundoff()));
}

}  // namespace

bool is_worth_screening(const Systems& systems) { return systems.order() >= 512 && systems.count() >= 64; }

void even_out_sides(const Systems& systems, int exponent, RandomStream& rng) {
  const Elements& sides = systems.sides.operand();
  const int parts = sides.type->parts;
  std::vector<double> sizes;  // by part
  for (int64_t i = 0; i < systems.order(); ++i)
    sizes.insert(sizes.end(), parts, std::ldexp(1.0, exponent - static_cast<int>(rng.below(8))));
  const bool lines_are_systems = systems.sides.is_by_columns();
  in_parallel(sides.shape.lines(), sides.count(), [&](int64_t begin, int64_t end) {
    sides.for_each_run(begin, end, [&](const Line& run, double* values) {
      const int64_t row = lines_are_systems ? run.first : run.index;
      replace_exponents(run.count * parts, &sizes[row * parts], lines_are_systems ? 1 : 0, values);
      sides.write(run.at, run.count, values);
    });
  });
}

std::vector<Region> screen_residuals(const Systems& systems, const Solution& solution, const SolveTolerance& tolerance,
                                     int64_t first, int64_t end) {
  constexpr int64_t side = 128;
  const int64_t order = systems.order();
  const int parts = systems.type().parts;
  const Region all{0, first, order, end - first};
  const ColumnGroups groups(first, end, widest_group_of(systems, tolerance));
  Tile sums;
  Tile grouped;
  sums.assign_zeros(order, groups.count(), parts);
  grouped.assign_zeros(order, groups.count(), parts);
  std::vector<double> limits(order, std::numeric_limits<double>::infinity());
  DiagonalRest rest(systems, solution, tolerance);
  all.for_each_piece(side, side, [&](const Region& piece) {
    rest.compute(piece);
    groups.add(rest.values, piece.column, 1, sums, piece.row);
    groups.add(rest.unknowns, piece.column, 1, grouped, piece.row);
    lower_to_least_in_rows(rest.side_sizes.plane(), &limits[piece.row]);
  });
  // A complex residual that is beyond its limit has a part beyond half of that.
  for (double& limit : limits) limit = (rest.per_side() * limit + rest.slack()) / (2 * parts);

  Tile coefficients;
  systems.triangle.whole().for_each_piece(side, 2 * side, [&](const Region& whole_piece) {
    const Region piece = systems.triangle.trim(whole_piece);
    if (piece.rows == 0) return;
    read_without_diagonal(systems.triangle, piece, coefficients);
    for_each_real_product(parts, [&](int one, int other, int to, double sign) {
      add_product(coefficients.plane(one), grouped.plane(other).part(piece.column, 0, piece.columns, groups.count()),
                  sums.plane(to).part(piece.row, 0, piece.rows, groups.count()), -sign);
    });
  });

  std::vector<Region> suspects;
  all.for_each_piece(screen_block, all.columns, [&](const Region& rows) {
    const auto holds = [&](int part) {
      return are_within_row_limits(sums.plane(part).part(rows.row, 0, rows.rows, groups.count()), &limits[rows.row]);
    };
    if (holds(0) && holds(parts - 1)) return;
    if (suspects.empty() || suspects.back().end_row() != rows.row)
      suspects.push_back({rows.row, first, 0, all.columns});
    suspects.back().rows += rows.rows;
  });
  return suspects;
}

}  // namespace ksweep

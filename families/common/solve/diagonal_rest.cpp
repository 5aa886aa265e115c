#include "families/common/solve/diagonal_rest.hpp"

#include "simd/vector_units.hpp"

namespace ksweep {
namespace {

// to += sign * scalars * from, element by element
KSWEEP_VECTORISED void add_elementwise(int64_t count, double sign, const double* scalars, const double* from,
                                       double* to) {
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) to[i] += sign * scalars[i] * from[i];
}

}  // namespace

DiagonalRest::DiagonalRest(const Systems& systems, const Solution& solution, const SolveTolerance& tolerance)
    : systems_(&systems),
      solution_(&solution),
      slack_(4 * tolerance.lost_in_underflow * static_cast<double>(systems.order() + 2)) {
  const double own_rounding = 8 * systems.type().parts * 0x1p-53;
  per_side_ = (tolerance.rounding(1, 1) - own_rounding) * one_norm(systems.alpha);
  diagonal_.resize(systems.order(), 1, systems.type().parts);
  Tile element;
  for (int64_t i = 0; i < systems.order(); ++i) {
    systems.triangle.read({i, i, 1, 1}, element);
    diagonal_.set(i, 0, element.get(0));
  }
}

void DiagonalRest::compute(const Region& region) {
  systems_->sides.read(region, sides_);
  solution_->read(region, unknowns);
  side_sizes.assign_magnitudes(sides_);
  values.assign_zeros(region.rows, region.columns, sides_.parts());
  for_each_real_product(sides_.parts(), [&](int one, int other, int to, double sign) {
    const Scalar alpha = systems_->alpha;
    add_multiple(values.count(), sign * (one == 0 ? alpha.real() : alpha.imag()), sides_.data(other), values.data(to));
    for (int64_t j = 0; j < region.columns; ++j) {
      add_elementwise(region.rows, -sign, diagonal_.data(one) + region.row, unknowns.plane(other).column(j),
                      values.plane(to).column(j));
    }
  });
}

void read_without_diagonal(const MatrixView& triangle, const Region& region, Tile& tile) {
  triangle.read(region, tile);
  for (int64_t i = std::max(region.row, region.column); i < std::min(region.end_row(), region.end_column()); ++i)
    tile.set(i - region.row, i - region.column, 0);
}

}  // namespace ksweep

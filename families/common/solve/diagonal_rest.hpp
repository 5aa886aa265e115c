#pragma once

#include "families/common/solve/substitution.hpp"

namespace ksweep {

// The part of a residual that needs no sums: alpha·b - d·x, where d is the triangle's diagonal. Its two terms nearly
// cancel, so taking them first keeps the sums of the other terms small, and their rounding too.
class DiagonalRest {
 public:
  DiagonalRest(const Systems& systems, const Solution& solution, const SolveTolerance& tolerance);

  void compute(const Region& region);
  // A residual that is at most per_side() times |b|, plus slack(), is within its limit.
  double per_side() const { return per_side_; }
  double slack() const { return slack_; }

  Tile values;
  Tile unknowns;
  Tile side_sizes;  // |re| + |im| of b

 private:
  const Systems* systems_;
  const Solution* solution_;
  double per_side_;
  double slack_;
  Tile diagonal_;
  Tile sides_;
};

// The region is of the triangle, or of its transpose.
void read_without_diagonal(const MatrixView& triangle, const Region& region, Tile& tile);

}  // namespace ksweep

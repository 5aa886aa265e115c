#pragma once

#include <vector>

#include "families/common/solve/systems.hpp"

namespace ksweep {

// Libraries invert diagonals or whole diagonal blocks, so for an exact solve those inverses must be exact too. Element
// (i, j) is p[i] * q[j], each a unit (1, -1, i or -i) times 1 or 2: a scaled triangle of ones. Every element is in
// play, yet the inverse of a block has only scaled 1, -1 and 0. X is chosen, and B follows from running sums.
class ExactTriangle {
 public:
  // Returns false, and does nothing, if the scalar or the sizes allow no such data. `factor` is how the systems use A.
  bool fill(const Systems& systems, const Factor& factor, DataSource& source);
  Verdict check(const Systems& systems, const Solution& solution) const;

 private:
  std::vector<float> p_;  // with one or two parts for each row
  std::vector<float> q_;
};

}  // namespace ksweep

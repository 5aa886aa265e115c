#pragma once

#include "families/lapack/inputs/recipe.hpp"

namespace ksweep::lapack {

// A random unitary matrix as log₂ n layers of plane rotations, so that a dense matrix with a known spectrum is made in
// O(n² log n). It keeps blocks apart, and leaves the recipe's bad column alone.
class Rotations {
 public:
  // `starts` are from Recipe::block_starts. Indices beyond them join the last block.
  Rotations(const Recipe& recipe, int64_t order, const std::vector<int64_t>& starts);

  // Q · matrix
  Matrix times(Matrix matrix) const;
  // Q · matrix · Qᴴ
  Matrix around(const Matrix& matrix) const { return times(times(matrix.adjoint()).adjoint()); }
  LinearMap map() const;

 private:
  struct Rotation {
    int64_t first;
    int64_t second;
    double cosine;
    Scalar sine;
  };

  void mix(const Recipe& recipe, std::vector<int64_t> indices);

  int64_t order_;
  std::vector<Rotation> rotations_;
};

}  // namespace ksweep::lapack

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
  Matrix around(const Matrix& matrix) const { return times_mirrored(*this, matrix.adjoint(), true); }
  // Q · (P · matrix)ᴴ, where P is `inner`; or with the plain transpose.
  Matrix times_mirrored(const Rotations& inner, const Matrix& matrix, bool conjugates) const;
  LinearMap map() const;

  struct Rotation {
    int64_t first;
    int64_t second;
    double cosine;
    Scalar sine;
  };

 private:
  void mix(const Recipe& recipe, std::vector<int64_t> indices);
  bool is_complex() const;
  // Rotates a few columns of `source` at a time. The product's element (i, j) goes to its place by `steps`, with its
  // imaginary part times `sign`.
  void rotate_panels(const MatrixView& source, double* target, MatrixView::Steps steps, double sign) const;

  int64_t order_;
  std::vector<Rotation> rotations_;
};

}  // namespace ksweep::lapack

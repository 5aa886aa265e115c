#include "families/lapack/inputs/rotations.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ksweep::lapack {
namespace {

// Written out, as a compiler's complex product looks for NaN.
template <class Real>
void rotate(std::complex<Real>& x, std::complex<Real>& y, Real cosine, Real real, Real imaginary) {
  const std::complex<Real> old = x;
  x = {cosine * x.real() + real * y.real() - imaginary * y.imag(),
       cosine * x.imag() + real * y.imag() + imaginary * y.real()};
  y = {cosine * y.real() - real * old.real() - imaginary * old.imag(),
       cosine * y.imag() - real * old.imag() + imaginary * old.real()};
}

}  // namespace

Rotations::Rotations(const Recipe& recipe, int64_t order, const std::vector<int64_t>& starts) : order_(order) {
  if (recipe.is_diagonal()) return;
  std::vector<int64_t> block;
  for (int64_t i = 0; i < order; ++i) {
    if (i < std::ssize(starts) && starts[i] == i) mix(recipe, std::exchange(block, {}));
    if (recipe.facts.bad_column != i) block.push_back(i);
  }
  mix(recipe, std::move(block));
}

void Rotations::mix(const Recipe& recipe, std::vector<int64_t> indices) {
  for (size_t i = 1; i < indices.size(); ++i) std::swap(indices[i], indices[recipe.rng().below(i + 1)]);
  for (size_t distance = 1; distance < indices.size(); distance *= 2) {
    for (size_t i = 0; i + distance < indices.size(); ++i) {
      if ((i & distance) != 0) continue;
      const double cosine = recipe.between(0.45, 0.9);
      if (recipe.is(MatrixKind::widely_graded)) {
        // The angle is as small as the root of the ratio of the two values, so that the elements are graded too.
        const int64_t bits = recipe.wide_range() * std::abs(indices[i] - indices[i + distance]) / (2 * (order_ - 1));
        const double sine = std::ldexp(cosine, -static_cast<int>(bits));
        rotations_.push_back({indices[i], indices[i + distance], std::sqrt(1 - sine * sine), sine * recipe.phase()});
        continue;
      }
      rotations_.push_back(
          {indices[i], indices[i + distance], cosine, std::sqrt(1 - cosine * cosine) * recipe.phase()});
    }
  }
}

Matrix Rotations::times(Matrix matrix) const {
  for (int64_t j = 0; j < matrix.columns(); ++j) {
    for (const auto& [first, second, cosine, sine] : rotations_)
      rotate(matrix(first, j), matrix(second, j), cosine, sine.real(), sine.imag());
  }
  return matrix;
}

LinearMap Rotations::map() const {
  return {order_, order_, [rotations = rotations_](WideVector vector, bool is_adjoint) {
            for (size_t step = 0; step < rotations.size(); ++step) {
              const auto& [first, second, cosine, sine] = rotations[is_adjoint ? rotations.size() - 1 - step : step];
              const Scalar signed_sine = is_adjoint ? -sine : sine;
              rotate<long double>(vector[first], vector[second], cosine, signed_sine.real(), signed_sine.imag());
            }
            return vector;
          }};
}

}  // namespace ksweep::lapack

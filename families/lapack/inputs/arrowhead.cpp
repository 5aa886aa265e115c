#include "families/lapack/inputs/arrowhead.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ksweep::lapack {
namespace {

// Adjacent rows that have the same elements.
struct EqualRows {
  int64_t count;
  double diagonal;
  Scalar border;
};

double border_size(const Recipe& recipe) {
  return std::ldexp(1.0, -static_cast<int>(recipe.rng().between(recipe.type().digits / 4, recipe.type().digits / 2)));
}

double signed_value(const Recipe& recipe, double size) {
  const double value = size * recipe.between(0.25, 1);
  return recipe.rng().one_in(2) ? value : -value;
}

// Bisects by the signs of the pivots, of which only the corner's is changed by elimination.
double arrowhead_eigenvalue(const std::vector<EqualRows>& groups, double corner, int64_t index) {
  long double middle = 0;
  long double reach = 1;
  for (const EqualRows& group : groups) reach += static_cast<double>(group.count) * std::abs(group.border);
  for (int bit = 0; bit < std::numeric_limits<long double>::digits; ++bit) {
    int64_t below = 0;
    long double last_pivot = corner - middle;
    for (const EqualRows& group : groups) {
      below += group.diagonal < middle ? group.count : 0;
      last_pivot -= static_cast<double>(group.count) * std::norm(group.border) / (group.diagonal - middle);
    }
    reach /= 2;
    middle += below + (last_pivot < 0 ? 1 : 0) <= index ? reach : -reach;
  }
  return static_cast<double>(middle);
}

}  // namespace

Matrix arrowhead_matrix(Recipe& recipe, int64_t order) {
  Matrix matrix(order, order);
  if (order == 0) return matrix;
  const int64_t last = order - 1;
  const double size = border_size(recipe);
  const int64_t odd_rows = recipe.rng().between(0, 2);
  std::vector<EqualRows> groups;
  for (int64_t row = 0; row < last;) {
    EqualRows& group = groups.emplace_back(EqualRows{row < odd_rows ? 1 : last - row, signed_value(recipe, size), 0});
    group.border = size * recipe.between(0.25, 1);
    group.border *= recipe.phase();
    for (const int64_t end = row + group.count; row < end; ++row) {
      matrix(row, row) = group.diagonal;
      matrix(row, last) = group.border;
      matrix(last, row) = conj(group.border);  // NOLINT(readability-suspicious-call-argument): the mirror image
    }
  }
  const double corner = signed_value(recipe, 1);
  matrix(last, last) = corner;
  recipe.facts.spectrum = Matrix(order, 1);
  for (int64_t i = 0; i < order; ++i) recipe.facts.spectrum[i] = arrowhead_eigenvalue(groups, corner, i);
  return recipe.rng().one_in(2) ? matrix.flipped() : matrix;
}

Diagonals eigen_diagonals(Recipe& recipe, int64_t order) {
  if (!recipe.is(MatrixKind::arrowhead)) return random_diagonals(recipe, order);
  Diagonals made{Matrix(order, 1), Matrix(std::max<int64_t>(0, order - 1), 1)};
  const double size = border_size(recipe);
  const double repeated = signed_value(recipe, size);
  const double noise = std::ldexp(repeated * recipe.type().unit_roundoff(), static_cast<int>(recipe.rng().below(6)));
  const int64_t head = recipe.rng().between(2, 5);
  for (int64_t i = 0; i < order; ++i) {
    made.main[i] = i < head ? signed_value(recipe, i == 0 ? 1 : size) : repeated + signed_value(recipe, noise);
    if (i > 0) made.beside[i - 1] = signed_value(recipe, i < head ? size : noise);
  }
  if (recipe.rng().one_in(2)) return {made.main.flipped(), made.beside.flipped()};
  return made;
}

}  // namespace ksweep::lapack

// The eigenvalues and vectors of a general matrix or pencil. A matrix is taken as the pencil (A, I), so that one check
// serves both.
#pragma once

#include <optional>

#include "families/lapack/judge.hpp"

namespace ksweep::lapack::spectra {

// Each is alpha / beta. In a real routine a conjugate pair is adjacent, the upper one first.
struct Eigenvalues {
  Matrix alpha;
  Matrix beta;

  int64_t count() const { return alpha.rows(); }
  Eigenvalues at(const std::vector<int64_t>& places) const;
};

// A point of the unit sphere that stands for an eigenvalue, also for an infinite one.
struct Direction {
  Wide alpha;
  Wide beta;
};

// The sine of the angle between them.
long double chordal_distance(const Direction& first, const Direction& second);

struct Eigenproblem {
  Eigenproblem(const Judge& judge, Matrix first, std::optional<Matrix> second = std::nullopt);

  int64_t order() const { return a.rows(); }
  // As if A and B had norm 1.
  Direction direction(const Eigenvalues& values, int64_t at) const;

  Matrix a;
  std::optional<Matrix> b;
  long double a_scale;
  long double b_scale;
};

// From the outputs, by any of LAPACK's names for them.
Eigenvalues read_eigenvalues(const Judge& judge);
Eigenvalues paired_eigenvalues(const Matrix& real_parts, const Matrix& imaginary_parts,
                               const std::optional<Matrix>& beta);
// They must be the facts' spectrum, in any order. Balancing may have raised the condition numbers by `growth`.
void check_known_eigenvalues(Judge& judge, const Eigenproblem& problem, const Eigenvalues& values,
                             long double growth = 1);

enum class Side { left, right };
// What is 1 in each vector: its Euclidean length, or the largest sum of the magnitudes of an element's two parts.
enum class Normalised { length, largest_element };

inline std::string_view name_of_vectors(Side side) { return side == Side::left ? "VL" : "VR"; }
// One complex column for each value.
Matrix read_eigenvectors(Judge& judge, Side side, const Eigenvalues& values, Normalised normalised);
// `basis` is the unitary matrix that the vectors were multiplied by, if any.
void check_eigenvectors(Judge& judge, const Eigenproblem& problem, Side side, const Eigenvalues& values,
                        const Matrix& vectors, const std::optional<LinearMap>& basis = std::nullopt);

// A reciprocal condition number. These are estimates, so no more can be asked of it.
void require_not_negative(const Judge& judge, std::string_view name, int64_t count);

}  // namespace ksweep::lapack::spectra

// The diagonal blocks of a Schur form, or of a generalised one, and their eigenvalues.
#pragma once

#include <vector>

#include "families/lapack/spectra/eigenpairs.hpp"
#include "families/lapack/spectra/equivalence.hpp"

namespace ksweep::lapack::spectra {

// The names of a routine's matrices. The second is empty unless they are a pencil.
struct ProblemNames {
  std::string_view a;
  std::string_view b;
};

// The rows of each block of order 1 or 2.
using Blocks = std::vector<std::vector<int64_t>>;

Blocks diagonal_blocks(const Matrix& form);
Eigenvalues block_eigenvalues(const Eigenproblem& form);
Eigenproblem given_problem(const Judge& judge, ProblemNames names);
// Checks that the outputs are a Schur form, and that it is equivalent to the inputs.
Eigenproblem check_schur_form(Judge& judge, ProblemNames names, const std::optional<Basis>& left,
                              const std::optional<Basis>& right);
// They must be those of the blocks, in the same order.
void check_block_eigenvalues(Judge& judge, const Eigenproblem& form, const Eigenvalues& values);
// How far apart two eigenvalues must be for rounding errors not to confuse them, in the chordal metric.
long double distinct_distance(const Judge& judge, int64_t order);

}  // namespace ksweep::lapack::spectra

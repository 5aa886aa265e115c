#pragma once

#include <string_view>
#include <vector>

#include "families/lapack/inputs/recipe.hpp"
#include "function/function.hpp"
#include "signatures/signature.hpp"

namespace ksweep::lapack {

class Job;

// What a size is if it is not given: the least of some other sizes and numbers, as in "M,N".
struct SizeDefault {
  std::string_view size{};
  std::string_view least_of{};
};

// What neither a routine's signature nor its description tells.
struct SolverFacts {
  bool has_strides = false;             // options such as strideA place the members of a batch
  bool sizes_bound_each_other = false;  // as K <= N does
  bool takes_tau_by_pointers = false;   // so a sweep walks --batching all-pointers
  bool needs_finite_input = false;      // as LAPACK documents, so it gets no Inf or NaN
  std::string_view own_option{};        // one that the routine has no argument for
  SizeDefault size_default{};           // in place of the usual one
};

inline constexpr SolverFacts strided{.has_strides = true};
inline constexpr SolverFacts bounded_sizes{.sizes_bound_each_other = true};

// A LAPACK routine. Its precisions, names and options follow from its row in sdk/signatures/lapack.cpp.
struct Routine {
  std::string_view family;  // in the real precisions
  void (*describe)(Job&);
  MatrixKinds kinds;  // what a sweep takes for --matrix
  std::string_view summary;
  SolverFacts facts{};
};

std::vector<Routine> lu_routines();
std::vector<Routine> cholesky_routines();
std::vector<Routine> indefinite_routines();
std::vector<Routine> orthogonal_routines();
std::vector<Routine> reflector_routines();
std::vector<Routine> least_squares_routines();
std::vector<Routine> bidiagonal_routines();
std::vector<Routine> svd_routines();
std::vector<Routine> tridiagonal_routines();
std::vector<Routine> eigen_routines();

// The most used come first.
void add_solvers(std::vector<Function>& functions);

// What the routines above and the described ones have in common.
// Adds the options that follow those of the routine's own arguments.
void add_solver_options(const Signature& signature, MatrixKinds kinds, const SolverFacts& facts, OptionSpace& space);
SweepHints solver_hints(bool needs_finite_input);
MatrixKind matrix_kind_of(const Problem& problem);

// The kinds of matrix that routines share.
namespace kinds {
using enum MatrixKind;
inline constexpr MatrixKinds structures{well_conditioned, diagonal, identity, block_diagonal, real};
// A solve may invert the diagonal, so it gets no subnormal one.
inline constexpr MatrixKinds solvable = structures.with({ill_conditioned, imaginary, huge, tiny});
inline constexpr MatrixKinds invertible = solvable.with({singular});
inline constexpr MatrixKinds factorable = invertible.with({zero, graded, low_rank, ties, subnormal});
inline constexpr MatrixKinds spectral = invertible.with({zero, graded, low_rank, clustered, repeated, subnormal});
inline constexpr MatrixKinds banded{well_conditioned, diagonal, identity, zero,     block_diagonal,
                                    ill_conditioned,  graded,   singular, low_rank, indefinite,
                                    clustered,        repeated, huge,     tiny};
}  // namespace kinds

}  // namespace ksweep::lapack

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "families/lapack/inputs/recipe.hpp"
#include "function/function.hpp"

namespace ksweep::lapack {

class Job;

// One word of a routine's `parameters`: [-~+]NAME[!][@LABEL][?WORD][=DEFAULT]. NAME is an option from options.cpp.
//
//   !   rocsolver-bench requires it            -   that program takes it, but does not print it
//   @   that program's name for its column     ~   only that program takes it, and it has no effect
//   ?   there it is 0 unless a flag is WORD    +   that program lacks it
//
// DEFAULT is the least of some products, as in "lda*N" or "M-1,N-1". For a leading dimension or a stride it is only
// rocsolver-bench's, as ksweep's own is the least that is legal.
struct Parameter {
  std::string name;
  std::string label;
  std::string default_value{};
  std::string needed_word{};
  bool is_required = false;
  bool is_printed = true;
  bool is_option = true;
  bool is_in_bench = true;
};

// A LAPACK routine in all its precisions.
struct Routine {
  std::string_view family;
  // In the order in which rocsolver-bench prints them.
  std::string_view parameters;
  void (*describe)(Job&);
  // What a sweep takes for --matrix.
  MatrixKinds kinds;
  std::string_view summary;
  std::string_view precisions = "sdcz";
  bool sizes_bound_each_other = false;
  bool takes_tau_by_pointers = false;  // so a sweep walks --batching all-pointers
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

void add_solvers(std::vector<Function>& functions);

// Of a function from add_solvers.
const std::vector<Parameter>& parameters_of(const Function& function);
// A Parameter's default, from the values that the problem has so far.
int64_t evaluate(std::string_view expression, const Problem& problem);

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

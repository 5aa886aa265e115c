#include "families/lapack/attachments.hpp"
#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/inputs/structured.hpp"

namespace ksweep::lapack {
namespace {

// The eigenvectors will fill all of A, so its other triangle exists, but must not be read.
Matrix hermitian_triangle(Inputs& in, const Wanted& wanted) {
  Matrix matrix = hermitian_matrix(in, wanted.rows);
  const bool is_upper = wanted.call.is_upper();
  for (int64_t j = 0; j < wanted.rows; ++j) {
    for (int64_t i = 0; i < j; ++i) (is_upper ? matrix(j, i) : matrix(i, j)) = not_a_number();
  }
  return matrix;
}

// A caller who limits the sweeps may get no answer, and the vendors measure a tolerance in different ways.
void check_unless_cut_short(std::string_view check, const Arguments& call, Judge& judge) {
  constexpr int64_t usual_sweeps = 100;
  if (call.real("abstol") > 0 || (call["max_sweeps"] < usual_sweeps && judge.integer("info") > 0))
    return judge.leave_unchecked();
  Attached<Residual>::named(check, call.description()).check(call, judge);
}

void check_jacobi_eigenproblem(const Arguments& call, Judge& judge) {
  check_unless_cut_short("hermitian_eigenproblem", call, judge);
}

void check_jacobi_pencil(const Arguments& call, Judge& judge) {
  check_unless_cut_short("definite_eigenproblem", call, judge);
}

void check_jacobi_singular_values(const Arguments& call, Judge& judge) {
  check_unless_cut_short("chosen_singular_values", call, judge);
}

const Attached<Residual> jacobi_checks{{"jacobi_eigenproblem", check_jacobi_eigenproblem, symmetric_threshold},
                                       {"jacobi_definite_eigenproblem", check_jacobi_pencil, general_eigen_threshold},
                                       {"jacobi_singular_values", check_jacobi_singular_values, svd_threshold}};
const Attached<Maker> jacobi_makers{{"hermitian_triangle", hermitian_triangle}};

}  // namespace
}  // namespace ksweep::lapack

#include <algorithm>
#include <cmath>

#include "families/common/traits.hpp"
#include "families/lapack/attachments.hpp"
#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/inputs/structured.hpp"
#include "families/lapack/job.hpp"
#include "families/lapack/routine.hpp"
#include "families/lapack/systems/factors.hpp"

namespace ksweep::lapack {
namespace {

struct NonzeroValues {
  int64_t count = 0;
  double smallest = 1;
  double largest = 1;
};

NonzeroValues nonzero_singular_values(const Facts& facts) {
  NonzeroValues found;
  for (const Scalar& value : facts.spectrum.values()) {
    if (value == 0.0) continue;
    found.smallest = found.count == 0 ? value.real() : std::min(found.smallest, value.real());
    found.largest = found.count == 0 ? value.real() : std::max(found.largest, value.real());
    ++found.count;
  }
  return found;
}

// B has room for the solution too.
void put_system(Inputs& in, int64_t m, int64_t n, int64_t equations, int64_t nrhs) {
  in.put("A", general_matrix(in, m, n));
  Matrix b = random_matrix(in, std::max(m, n), nrhs);
  for (int64_t j = 0; j < nrhs; ++j) {
    for (int64_t i = equations; i < b.rows(); ++i) b(i, j) = not_a_number();
  }
  in.put("B", b);
}

// The residual must be zero or orthogonal to the columns, and the solution have no part in the null space.
void check_least_squares(Judge& judge, bool is_plain) {
  const Matrix a = is_plain ? judge.input("A") : judge.input("A").adjoint();
  const Matrix stored = judge.input("B");
  const Matrix b = stored.corner(a.rows(), stored.columns());
  const Matrix x = judge.output_rows("B", a.columns());
  const Facts& facts = judge.facts();
  const NonzeroValues values = nonzero_singular_values(facts);
  const int64_t length = std::max({a.rows(), a.columns(), b.columns()});
  const long double a_scale = judge.scale(a);
  if (values.count == a.rows()) {
    judge.solves(a, x, b, static_cast<double>(std::max(a.rows(), a.columns())));
  } else {
    // LAPACK's ratio has only |A| |B|, which is too little if A is ill conditioned.
    const LinearMap map = a;
    judge.small("A^H (B - A X)", adjoint(map) * (b - map * x), length, a_scale * (judge.scale(b) + a_scale * norm(x)));
  }
  const auto& vectors = is_plain ? facts.right : facts.left;
  if (values.count == a.columns() || !vectors) return;
  WideVector is_null(a.columns(), 1);
  for (int64_t i = 0; i < facts.spectrum.rows(); ++i) is_null[i] = facts.spectrum[i] == 0.0 ? 1 : 0;
  const long double reach = judge.scale(x) + (values.count == a.rows() ? 0 : norm(b) / values.largest);
  judge.small("the part of X in the null space", diagonal(std::move(is_null)) * adjoint(*vectors) * x, length,
              reach * judge.scale(values.largest, length) / values.smallest);
}

void check_full_rank(Judge& judge, bool is_plain) {
  if (judge.input("A").is_empty() || judge.input("B").columns() == 0) return judge.require_info(0);
  // For a matrix of zeros, LAPACK gives X = 0 and no complaint.
  if (nonzero_singular_values(judge.facts()).count == 0 && judge.integer("info") == 0)
    return check_least_squares(judge, is_plain);
  const bool hides_low_rank = judge.facts().bad_column && judge.integer("info") <= 0;
  if (hides_low_rank && judge.allowances().has(KSWEEP_TRAIT_GELS_ASSUMES_FULL_RANK))
    return judge.excuse(trait::assumes_full_rank);
  if (judge.succeeded()) check_least_squares(judge, is_plain);
}

// rcond is `margin` times below the smallest value that counts, so that rounding does not decide the rank.
void put_system_and_rcond(Inputs& in, int64_t m, int64_t n, int64_t nrhs, double margin) {
  put_system(in, m, n, m, nrhs);
  const NonzeroValues values = nonzero_singular_values(in.facts);
  in.put("rcond", Matrix(1, 1, values.smallest / values.largest / margin));
}

void check_any_rank(Judge& judge, bool has_values) {
  judge.require_info(0);
  const int64_t rank = nonzero_singular_values(judge.facts()).count;
  judge.require(judge.integer("rank") == rank, "rank: got {}, expected {}", judge.integer("rank"), rank);
  if (has_values) judge.known_spectrum("S", judge.output("S"), Judge::Order::descending);
  if (!judge.input("A").is_empty()) check_least_squares(judge, true);
}

void gels(Job& job) {
  const int64_t m = job["M"];
  const int64_t n = job["N"];
  const int64_t nrhs = job["nrhs"];
  const bool is_plain = job.is("trans", "n");
  job.require(!job.is("trans", job.is_complex() ? "t" : "c"),
              "trans must be n or t for a real matrix, and n or c for a complex one");
  job.matrix("A", m, n, Access::read_write);
  job.matrix("B", std::max(m, n), nrhs, Access::read_write);
  job.info();
  job.set_meaning(
      4 * elimination(m, n) + 4 * volume(m, n, nrhs), linear_threshold,
      [=](Inputs& in) { put_system(in, m, n, is_plain ? m : n, nrhs); },
      [=](Judge& judge) { check_full_rank(judge, is_plain); });
}

void gelsd(Job& job) {
  const int64_t m = job["M"];
  const int64_t n = job["N"];
  const int64_t nrhs = job["nrhs"];
  job.matrix("A", m, n, Access::read_write);
  job.matrix("B", std::max(m, n), nrhs, Access::read_write);
  job.reals("S", std::min(m, n), Access::write);
  job.threshold("rcond");
  job.integers("rank", 1, Access::write);
  job.info();
  job.set_meaning(
      8 * elimination(m, n) + 8 * volume(m, n, nrhs), svd_threshold,
      [=](Inputs& in) { put_system_and_rcond(in, m, n, nrhs, 2); }, [](Judge& judge) { check_any_rank(judge, true); });
}

void put_full_rank_system(const Arguments& call, Inputs& in) {
  put_system(in, call["M"], call["N"], call[call["trans"] == 'N' ? "M" : "N"], call["nrhs"]);
}

void put_any_rank_system(const Arguments& call, Inputs& in) {
  put_system_and_rcond(in, call["M"], call["N"], call["nrhs"], static_cast<double>(call["margin"]));
}

void check_full_rank_system(const Arguments& call, Judge& judge) { check_full_rank(judge, call["trans"] == 'N'); }
void check_by_singular_values(const Arguments& /*call*/, Judge& judge) { check_any_rank(judge, true); }

// With nothing to solve, gelsy returns at once.
void check_by_pivoting(const Arguments& call, Judge& judge) {
  if (call["nrhs"] == 0) return judge.require_info(0);
  check_any_rank(judge, false);
  if (judge.integer("rank") > 0) read_permutation(judge, "jpvt");
}

const Attached<InputSet> least_squares_inputs{{"full_rank_system", put_full_rank_system},
                                              {"any_rank_system", put_any_rank_system}};
const Attached<Residual> least_squares_checks{{"full_rank_system", check_full_rank_system, linear_threshold},
                                              {"least_squares_by_svd", check_by_singular_values, svd_threshold},
                                              {"least_squares_by_pivoting", check_by_pivoting, linear_threshold}};

}  // namespace

std::vector<Routine> least_squares_routines() {
  using enum MatrixKind;
  constexpr auto full_rank = kinds::invertible.with({subnormal});
  constexpr auto any_rank = full_rank.with({zero, low_rank, clustered, repeated});
  return {
      {"gels", gels, full_rank, "the least-squares or least-norm solution, for a full rank", strided},
      {"gelsd", gelsd, any_rank, "the least-squares solution of least norm, for any rank", strided},
  };
}

}  // namespace ksweep::lapack

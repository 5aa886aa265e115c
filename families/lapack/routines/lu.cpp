#include <cmath>

#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/inputs/structured.hpp"
#include "families/lapack/job.hpp"
#include "families/lapack/routine.hpp"
#include "families/lapack/systems/factors.hpp"

namespace ksweep::lapack {
namespace {

// Returns whether U is regular.
bool check_lu(Judge& judge, bool has_pivots) {
  const auto pivots = has_pivots ? judge.integers("ipiv") : std::vector<int64_t>{};
  const Matrix stored = judge.output("A");
  if (has_pivots) check_multipliers(judge, stored);
  const int64_t info = check_product(judge, lu_factors(stored, pivots), judge.input("A"));
  judge.require_info(info);
  return info == 0;
}

void put_factors(Inputs& in, int64_t order, bool has_pivots) {
  in.put("A", random_lu_factors(in, order));
  if (has_pivots) in.put("ipiv", random_pivots(in, order));
}

LinearMap factored_input(const Judge& judge, bool has_pivots) {
  return lu_factors(judge.input("A"), has_pivots ? judge.integers("ipiv") : std::vector<int64_t>{}).product;
}

template <bool has_pivots>
void getrf(Job& job) {
  const int64_t m = job["M"];
  const int64_t n = job["N"];
  job.matrix("A", m, n, Access::read_write);
  if (has_pivots) job.integers("ipiv", std::min(m, n), Access::write);
  job.info();
  job.set_meaning(
      2 * elimination(m, n), linear_threshold,
      [=](Inputs& in) { in.put("A", has_pivots ? general_matrix(in, m, n) : dominant_matrix(in, m, n)); },
      [](Judge& judge) {
        // With no pivoting, what follows a zero pivot is not defined.
        if (has_pivots || judge.succeeded()) check_lu(judge, has_pivots);
      });
}

void getrs(Job& job) {
  const int64_t n = job["N"];
  const int64_t nrhs = job["nrhs"];
  const bool is_plain = job.is("trans", "n");
  const bool conjugates = job.is("trans", "c");
  job.matrix("A", n, n, Access::read);
  job.integers("ipiv", n, Access::read);
  job.matrix("B", n, nrhs, Access::read_write);
  job.set_meaning(
      2 * volume(n, n, nrhs), linear_threshold,
      [=](Inputs& in) {
        put_factors(in, n, true);
        in.put("B", random_matrix(in, n, nrhs));
      },
      [=](Judge& judge) {
        const LinearMap a = factored_input(judge, true);
        judge.solves(is_plain     ? a
                     : conjugates ? adjoint(a)
                                  : transpose(a),
                     judge.output("B"), judge.input("B"), solution_length(n));
      });
}

void gesv(Job& job) {
  const int64_t n = job["N"];
  const int64_t nrhs = job["nrhs"];
  const bool keeps_factors = job.is("factors", "kept");
  job.matrix("A", n, n, Access::read_write);
  job.integers("ipiv", n, Access::write);
  job.matrix("B", n, nrhs, Access::read_write);
  job.info();
  job.set_meaning(
      2 * elimination(n, n) + 2 * volume(n, n, nrhs), linear_threshold,
      [=](Inputs& in) {
        in.put("A", general_matrix(in, n, n));
        in.put("B", random_matrix(in, n, nrhs));
      },
      [=](Judge& judge) {
        const Matrix a = judge.input("A");
        // With nothing to solve, some libraries return at once.
        if (nrhs == 0 && judge.integer("info") == 0 && judge.output("A").values() == a.values()) return;
        if (keeps_factors ? check_lu(judge, true) : judge.succeeded())
          judge.solves(a, judge.output("B"), judge.input("B"), solution_length(n));
      });
}

template <bool has_pivots, bool is_in_place>
void getri(Job& job) {
  const int64_t n = job["N"];
  job.matrix("A", n, n, is_in_place ? Access::read_write : Access::read);
  if (has_pivots) job.integers("ipiv", n, Access::read);
  if (!is_in_place) job.matrix("C", n, n, Access::write);
  job.info();
  job.set_meaning(
      4 * elimination(n, n), linear_threshold, [=](Inputs& in) { put_factors(in, n, has_pivots); },
      [](Judge& judge) {
        if (judge.succeeded()) judge.inverts(factored_input(judge, has_pivots), judge.output(is_in_place ? "A" : "C"));
      });
}

void trtri(Job& job) {
  const int64_t n = job["N"];
  const bool is_upper = job.is_upper();
  const bool is_unit = job.is("diag", "unit");
  job.triangle("A", n, Symmetry::none, Access::read_write);
  job.info();
  job.set_meaning(
      elimination(n, n), linear_threshold,
      [=](Inputs& in) {
        const Matrix lower = is_unit ? unit_lower_matrix(in, n) : lower_matrix(in, n);
        in.put("A", is_upper ? lower.transposed() : lower);
      },
      [](Judge& judge) {
        if (judge.succeeded()) judge.inverts(judge.input("A"), judge.output("A"));
      });
}

// The pivot of row i (from 1) is element k1 + (i - k1) |incx| of ipiv. A negative step makes the exchanges backwards.
void laswp(Job& job) {
  const int64_t m = job["M"];
  const int64_t n = job["N"];
  const int64_t first = job["k1"] - 1;
  const int64_t count = job["k2"] - first;
  const bool is_backward = job["incx"] < 0;
  const int64_t step = std::abs(std::max(job["incx"], -unbounded));
  job.require(first >= 0 && count >= 1 && job["k2"] <= m, "1 <= k1 <= k2 <= M must hold");
  job.require(step != 0, "incx must not be 0");
  const int64_t length = std::min(first, unbounded) + saturating_product(std::max<int64_t>(0, count - 1), step) + 1;
  job.matrix("A", m, n, Access::read_write);
  job.integers("ipiv", length, Access::read);
  job.set_exact_meaning(
      [=](Inputs& in) {
        in.put("A", random_matrix(in, m, n));
        Matrix pivots(length, 1, 1);
        for (int64_t i = 0; i < count; ++i) {
          // Unrolled code has branches for rows that meet.
          const int64_t near = std::clamp<int64_t>(first + i + in.rng().between(0, 2), 1, m);
          const int64_t other = in.rng().one_in(2) ? near : in.rng().between(1, m);
          pivots[first + i * step] = static_cast<double>(in.is(MatrixKind::identity) ? first + i + 1 : other);
        }
        in.put("ipiv", pivots);
      },
      [=](Judge& judge) {
        Matrix expected = judge.input("A");
        const auto pivots = judge.integers("ipiv");
        for (int64_t done = 0; done < count; ++done) {
          const int64_t i = is_backward ? count - 1 - done : done;
          for (int64_t j = 0; j < n; ++j) std::swap(expected(first + i, j), expected(pivots[first + i * step] - 1, j));
        }
        const Matrix got = judge.output("A");
        for (int64_t at = 0; at < m * n; ++at)
          judge.require(got[at] == expected[at], "A({},{}) is from the wrong row", at % m, at / m);
      });
}

}  // namespace

std::vector<Routine> lu_routines() {
  constexpr auto dominant =
      kinds::structures.with({MatrixKind::singular, MatrixKind::imaginary, MatrixKind::huge, MatrixKind::tiny});
  constexpr SolverFacts exchanging{.sizes_bound_each_other = true, .own_option = "M", .size_default = {"M", "k2"}};
  return {
      {"getrf", getrf<true>, kinds::factorable, "A = P L U", strided},
      {"getf2", getrf<true>, kinds::factorable, "A = P L U, unblocked", strided},
      {"getrf_npvt", getrf<false>, dominant, "A = L U, with no pivoting", strided},
      {"getf2_npvt", getrf<false>, dominant, "A = L U, with no pivoting, unblocked", strided},
      {"getrs", getrs, kinds::solvable, "solves op(A) X = B, from P L U", strided},
      {"gesv", gesv, kinds::invertible, "solves A X = B", {.has_strides = true, .own_option = "factors"}},
      {"getri", getri<true, true>, kinds::invertible, "the inverse, from P L U", strided},
      {"getri_npvt", getri<false, true>, kinds::invertible, "the inverse, from L U", strided},
      {"getri_outofplace", getri<true, false>, kinds::invertible, "C = the inverse, from P L U", strided},
      {"getri_npvt_outofplace", getri<false, false>, kinds::invertible, "C = the inverse, from L U", strided},
      {"trtri", trtri, kinds::invertible, "the inverse of a triangular matrix", strided},
      {"laswp", laswp, {MatrixKind::well_conditioned, MatrixKind::identity}, "exchanges rows", exchanging},
  };
}

}  // namespace ksweep::lapack

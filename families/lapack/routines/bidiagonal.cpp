#include <algorithm>

#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/inputs/structured.hpp"
#include "families/lapack/job.hpp"
#include "families/lapack/routine.hpp"

namespace ksweep::lapack {
namespace {

// Checks A = Q B Pᴴ after `steps` columns and rows. A wide matrix is judged as its adjoint, whose B is upper
// bidiagonal. labrd leaves the rest of the matrix to its caller, as A - V Yᴴ - X Uᴴ.
void check_reduction(Judge& judge, int64_t steps, bool is_partial) {
  const bool is_wide = judge.input("A").rows() < judge.input("A").columns();
  const Matrix a = is_wide ? judge.input("A").adjoint() : judge.input("A");
  const Matrix stored = is_wide ? judge.output("A").adjoint() : judge.output("A");
  const int64_t m = a.rows();
  const int64_t n = a.columns();
  const int64_t right_steps = std::max<int64_t>(0, std::min(steps, n - 1));
  const Matrix v = stored.corner(m, steps).unit_lower();
  const Matrix u = stored.corner(right_steps, n).adjoint().unit_lower(1);
  const LinearMap q = reflectors(v, judge.output_rows(is_wide ? "taup" : "tauq", steps));
  const LinearMap p = reflectors(u, judge.output_rows(is_wide ? "tauq" : "taup", right_steps));

  Matrix main(n, 1);
  std::ranges::copy(judge.output("D").values(), main.values().begin());
  const Matrix beside = judge.output_rows("E", right_steps);
  LinearMap b = padded(bands({}, main, beside), m, n);
  if (steps < n) {
    const auto below = [&](const Matrix& matrix) { return matrix.block(steps, 0, matrix.rows() - steps, steps); };
    const Matrix x = below(judge.partial_output(is_wide ? "Y" : "X"));
    const Matrix y = below(judge.partial_output(is_wide ? "X" : "Y"));
    const LinearMap rest =
        stored.block(steps, steps, m - steps, n - steps) - below(v) * adjoint(y) - x * adjoint(below(u));
    b = b + padded(rest, m, n, steps);
  }
  for (int64_t i = 0; i < n && !is_partial; ++i) {
    judge.require(stored(i, i) == main[i], "the diagonal of A differs from D({})", i);
    judge.require(i + 1 == n || stored(i, i + 1) == beside[i], "the second diagonal of A differs from E({})", i);
  }
  judge.small("A - Q B P^H", a - q * b * adjoint(p), std::max(m, n), judge.scale(a));
  judge.orthonormal_columns(is_wide ? "P" : "Q", q);
  judge.orthonormal_columns(is_wide ? "Q" : "P", p);
}

void reduce_to_bidiagonal(Job& job, int64_t steps, bool is_partial) {
  const int64_t m = job["M"];
  const int64_t n = job["N"];
  job.matrix("A", m, n, Access::read_write);
  job.reals("D", steps, Access::write);
  job.reals("E", is_partial ? steps : steps - 1, Access::write);
  job.vector("tauq", steps, Access::write);
  job.vector("taup", steps, Access::write);
  if (is_partial) {
    job.matrix("X", m, steps, Access::write);
    job.matrix("Y", n, steps, Access::write);
  }
  job.set_meaning(
      is_partial ? 4 * volume(m, n, steps) : 8 * elimination(m, n), svd_threshold,
      [=](Inputs& in) { in.put("A", general_matrix(in, m, n)); },
      [=](Judge& judge) { check_reduction(judge, steps, is_partial); });
}

void gebrd(Job& job) { reduce_to_bidiagonal(job, std::min(job["M"], job["N"]), false); }

void labrd(Job& job) {
  job.require(job["K"] <= std::min(job["M"], job["N"]), "K must not exceed M or N");
  reduce_to_bidiagonal(job, job["K"], true);
}

// With B = Q S Pᴴ, the call makes U Q, Pᴴ V and Qᴴ C, of any sizes. These identities hold whatever Q and P are.
void check_rotated(Judge& judge, const LinearMap& b, const LinearMap& s) {
  struct Side {
    std::string_view name;
    LinearMap before;
    LinearMap after;
  };
  const int64_t n = b.rows();
  const long double scale = judge.scale(b);
  const long double squared = 2 * scale * scale;  // an error of B is in both factors
  const auto side = [&](std::string_view name, bool is_flipped) {
    const LinearMap before = judge.input(name);
    const LinearMap after = judge.output(name);
    return is_flipped ? Side{name, adjoint(before), adjoint(after)} : Side{name, before, after};
  };
  const auto keeps = [&](std::string_view what, const Side& left, const Side& right, const LinearMap& before,
                         const LinearMap& after, long double size) {
    if (left.before.rows() == 0 || right.before.rows() == 0) return;
    judge.small(fmt::format("{} between {} and {}", what, left.name, right.name),
                left.after * after * adjoint(right.after) - left.before * before * adjoint(right.before),
                std::max(n, left.before.rows()), size);
  };
  const Side u = side("U", false);
  const Side c = side("C", true);
  const Side v = side("V", true);
  for (const Side* left : {&u, &c}) {
    keeps("Q S P^H - B", *left, v, b, s, scale);
    keeps("Q Q^H - I", *left, *left, identity(n), identity(n), 1);
    keeps("Q S^2 Q^H - B B^H", *left, *left, b * adjoint(b), s * s, squared);
  }
  keeps("Q Q^H - I", u, c, identity(n), identity(n), 1);
  keeps("P P^H - I", v, v, identity(n), identity(n), 1);
  keeps("P S^2 P^H - B^H B", v, v, adjoint(b) * b, s * s, squared);
}

void bdsqr(Job& job) {
  const int64_t n = job["N"];
  const int64_t nv = job["nv"];
  const int64_t nu = job["nu"];
  const int64_t nc = job["nc"];
  const bool is_upper = job.is_upper();
  job.reals("D", n, Access::read_write);
  job.reals("E", n - 1, Access::read_write);
  job.matrix("V", nv > 0 ? n : 0, nv, Access::read_write);
  job.matrix("U", nu, n, Access::read_write);
  job.matrix("C", nc > 0 ? n : 0, nc, Access::read_write);
  job.info();
  job.set_meaning(
      30 * volume(n, n, 1) + 6 * (volume(n, n, nv) + volume(n, n, nu) + volume(n, n, nc)), svd_threshold,
      [=](Inputs& in) {
        Diagonals made = random_diagonals(in, n);
        made.scale(in.root_scale());
        in.put("D", made.main);
        in.put("E", made.beside);
        in.put("V", unitary_matrix(in, n, nv));
        in.put("U", unitary_matrix(in, nu, n));
        in.put("C", unitary_matrix(in, n, nc));
      },
      [=](Judge& judge) {
        judge.require_info(0);
        const Matrix main = judge.input("D");
        const Matrix beside = judge.input("E");
        const Matrix values = judge.output("D");
        judge.sorted("D", values, Judge::Order::descending);
        const auto doubled = Tridiagonal::of_bidiagonal(main, beside);
        for (int64_t i = 0; i < n; ++i) judge.eigenvalue("D", i, values[i], doubled, 2 * n - 1 - i);
        check_rotated(judge, is_upper ? bands({}, main, beside) : bands(beside, main, {}), diagonal(values));
      });
}

}  // namespace

std::vector<Routine> bidiagonal_routines() {
  constexpr SolverFacts partial{.sizes_bound_each_other = true, .size_default = {"K", "M,N"}};
  return {
      {"gebrd", gebrd, kinds::factorable, "A = Q B P^H with B bidiagonal", strided},
      {"gebd2", gebrd, kinds::factorable, "A = Q B P^H with B bidiagonal, unblocked", strided},
      {"labrd", labrd, kinds::factorable, "the first steps of A = Q B P^H", partial},
      {"bdsqr", bdsqr, kinds::banded.with({MatrixKind::widely_graded}), "the singular values of a bidiagonal matrix"},
  };
}

}  // namespace ksweep::lapack

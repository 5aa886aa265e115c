#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/inputs/structured.hpp"
#include "families/lapack/job.hpp"
#include "families/lapack/routine.hpp"
#include "families/lapack/routines/reflector_form.hpp"

namespace ksweep::lapack {
namespace {

void factor_orthogonally(Job& job, ReflectorForm form, std::string_view formula) {
  const int64_t m = job["M"];
  const int64_t n = job["N"];
  job.matrix("A", m, n, Access::read_write);
  job.vector("tau", std::min(m, n), Access::write);
  job.set_meaning(
      4 * elimination(m, n), linear_threshold, [=](Inputs& in) { in.put("A", general_matrix(in, m, n)); },
      [=](Judge& judge) {
        const Matrix a = form.to_columns(judge.input("A"));
        const Matrix factors = form.to_columns(judge.output("A"));
        const LinearMap q =
            reflectors(factors.corner(a.rows(), a.diagonal_length()).unit_lower(), form.in_order(judge.output("tau")));
        judge.small(formula, factors.upper() - adjoint(q) * a, a.rows(), judge.scale(a));
        judge.orthonormal_columns("Q", q);
      });
}

void geqrf(Job& job) { factor_orthogonally(job, {.by_rows = false, .is_backward = false}, "R - Q^H A"); }
void geqlf(Job& job) { factor_orthogonally(job, {.by_rows = false, .is_backward = true}, "L - Q^H A"); }
void gelqf(Job& job) { factor_orthogonally(job, {.by_rows = true, .is_backward = false}, "L - A Q^H"); }
void gerqf(Job& job) { factor_orthogonally(job, {.by_rows = true, .is_backward = true}, "R - A Q^H"); }

void orgqr(Job& job) {
  const int64_t m = job["M"];
  const int64_t n = job["N"];
  const int64_t k = job["K"];
  job.require(k <= n && n <= m, "K <= N <= M must hold");
  job.matrix("A", m, n, Access::read_write);
  job.vector("tau", k, Access::read);
  job.set_meaning(
      4 * volume(m, n, k) - 2 * volume(m + n, k, k) + 4 * volume(k, k, k) / 3, linear_threshold,
      [=](Inputs& in) {
        const Reflectors made = random_reflectors(in, m, k);
        Matrix a = k == n ? made.columns : Matrix(m, n, not_a_number());
        if (k < n) a.set_block(0, 0, made.columns);
        in.put("A", a);
        in.put("tau", made.tau);
      },
      [=](Judge& judge) {
        const LinearMap q = reflectors(judge.input("A").corner(m, k).unit_lower(), judge.input("tau"));
        judge.small("Q - H(1) ... H(k)", judge.output("A") - q * padded(identity(n), m, n), m, 1);
      });
}

}  // namespace

std::vector<Routine> orthogonal_routines() {
  constexpr auto reflected = kinds::structures.with({MatrixKind::low_rank, MatrixKind::imaginary});
  constexpr SolverFacts formed{.has_strides = true, .sizes_bound_each_other = true, .size_default = {"M", "N"}};
  return {
      {"geqrf", geqrf, kinds::factorable, "A = Q R", {.has_strides = true, .takes_tau_by_pointers = true}},
      {"geqr2", geqrf, kinds::factorable, "A = Q R, unblocked", strided},
      {"geqlf", geqlf, kinds::factorable, "A = Q L", strided},
      {"geql2", geqlf, kinds::factorable, "A = Q L, unblocked", strided},
      {"gelqf", gelqf, kinds::factorable, "A = L Q", strided},
      {"gelq2", gelqf, kinds::factorable, "A = L Q, unblocked", strided},
      {"gerqf", gerqf, kinds::factorable, "A = R Q", strided},
      {"gerq2", gerqf, kinds::factorable, "A = R Q, unblocked", strided},
      {"orgqr", orgqr, reflected, "the first columns of Q, from its reflectors", formed},
  };
}

}  // namespace ksweep::lapack

#include <cmath>

#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/inputs/structured.hpp"
#include "families/lapack/job.hpp"
#include "families/lapack/routine.hpp"
#include "families/lapack/routines/reflector_form.hpp"

namespace ksweep::lapack {
namespace {

Matrix stacked(Scalar first, const Matrix& rest) {
  Matrix vector(rest.rows() + 1, 1, first);
  std::ranges::copy(rest.values(), vector.values().begin() + 1);
  return vector;
}

void larfg(Job& job) {
  const int64_t n = job["N"];
  job.require(job["incx"] > 0, "incx must be positive");
  job.vector("alpha", 1, Access::read_write);
  job.vector("x", n - 1, Access::read_write, job["incx"]);
  job.vector("tau", 1, Access::write);
  job.set_meaning(
      3 * volume(n, 1, 1), linear_threshold,
      [=](Inputs& in) {
        const Matrix vector = general_matrix(in, std::max<int64_t>(1, n), 1);
        in.put("alpha", vector);
        in.put("x", vector.block(1, 0, vector.rows() - 1, 1));
      },
      [=](Judge& judge) {
        if (n == 0) return judge.require(judge.output("tau")[0] == 0.0, "tau is not 0");
        const Matrix original = stacked(judge.input("alpha")[0], judge.input("x"));
        const Scalar beta = judge.output("alpha")[0];
        judge.require(beta.imag() == 0, "beta is not real");
        const LinearMap h = reflectors(stacked(1, judge.output("x")), judge.output("tau"));
        judge.small("H^H (alpha, x) - (beta, 0)", adjoint(h) * original - stacked(beta, Matrix(n - 1, 1)), n,
                    judge.scale(original));
        judge.orthonormal_columns("H", h);
      });
}

void check_reflected(Judge& judge, const LinearMap& h, bool is_left) {
  const Matrix a = judge.input("A");
  judge.small(is_left ? "the result - H A" : "the result - A H", judge.output("A") - (is_left ? h * a : a * h),
              h.rows(), judge.scale(a));
}

void larf(Job& job) {
  const int64_t m = job["M"];
  const int64_t n = job["N"];
  const bool is_left = job.is("side", "left");
  const int64_t order = is_left ? m : n;
  job.require(job["incx"] != 0, "incx must not be 0");
  job.matrix("A", m, n, Access::read_write);
  job.vector("x", order, Access::read, job["incx"]);
  job.vector("tau", 1, Access::read);
  job.set_meaning(
      4 * volume(m, n, 1), linear_threshold,
      [=](Inputs& in) {
        Reflectors made = random_reflectors(unscaled(in), std::max<int64_t>(1, order), 1);
        made.columns[0] = 1;
        in.put("A", random_matrix(in, m, n));
        in.put("x", made.columns);
        in.put("tau", made.tau);
      },
      [=](Judge& judge) {
        if (order > 0) check_reflected(judge, reflectors(judge.input("x"), judge.input("tau")), is_left);
      });
}

ReflectorForm declare_block(Job& job, int64_t order, int64_t count) {
  const ReflectorForm form{job.is("storev", "row"), job.is("direct", "backward")};
  job.require(count >= 1 && count <= order, "K must be from 1 to the length of the reflectors");
  job.matrix("V", form.by_rows ? count : order, form.by_rows ? order : count, Access::read);
  return form;
}

void larft(Job& job) {
  const int64_t n = job["N"];
  const int64_t k = job["K"];
  const ReflectorForm form = declare_block(job, n, k);
  job.matrix("T", k, k, Access::write);  // the other triangle may be left alone, or cleared
  job.vector("tau", k, Access::read);
  job.set_meaning(
      volume(n, k, k), linear_threshold,
      [=](Inputs& in) {
        const Reflectors made = random_reflectors(in, n, k);
        in.put("V", form.from_columns(made.columns));
        in.put("tau", form.in_order(made.tau));
      },
      [=](Judge& judge) {
        const Matrix v = form.to_columns(judge.input("V")).unit_lower();
        const LinearMap block = identity(n) - v * form.in_order(judge.partial_output("T")).upper() * adjoint(v);
        judge.small("I - V T V^H - H(1) ... H(k)", block - reflectors(v, form.in_order(judge.input("tau"))), n, 1);
      });
}

void larfb(Job& job) {
  const int64_t m = job["M"];
  const int64_t n = job["N"];
  const int64_t k = job["K"];
  const bool is_left = job.is("side", "left");
  const bool is_plain = job.is("trans", "n");
  const int64_t order = is_left ? m : n;
  job.require(!job.is_complex() || !job.is("trans", "t"), "trans must be n or c for a complex matrix");
  job.matrix("A", m, n, Access::read_write);
  const ReflectorForm form = declare_block(job, order, k);
  job.shaped(
      "T",
      {.rows = k, .columns = k, .below = form.is_backward ? unbounded : 0, .above = form.is_backward ? 0 : unbounded},
      Access::read);
  job.set_meaning(
      4 * volume(m, n, k), linear_threshold,
      [=](Inputs& in) {
        const Reflectors made = random_reflectors(unscaled(in), order, k);
        in.put("A", random_matrix(in, m, n));
        in.put("V", form.from_columns(made.columns));
        in.put("T", form.in_order(block_triangle(made.columns.unit_lower(), made.tau)));
      },
      [=](Judge& judge) {
        const LinearMap v = form.in_order(form.to_columns(judge.input("V")).unit_lower());
        const LinearMap h = identity(order) - v * judge.input("T") * adjoint(v);
        check_reflected(judge, is_plain ? h : adjoint(h), is_left);
      });
}

}  // namespace

std::vector<Routine> reflector_routines() {
  using enum MatrixKind;
  constexpr auto formed = kinds::structures.with({low_rank, imaginary});
  constexpr auto applied = formed.with({huge, tiny});
  constexpr MatrixKinds vectors{well_conditioned, diagonal, identity, zero,     ties, real,
                                imaginary,        huge,     tiny,     subnormal};
  constexpr SolverFacts either_side{.sizes_bound_each_other = true, .size_default = {"K", "M,N"}};
  return {
      {"larfg", larfg, vectors, "makes a Householder reflector"},
      {"larf", larf, applied, "applies a reflector"},
      {"larft", larft, formed, "the triangle T of a block reflector", bounded_sizes},
      {"larfb", larfb, applied, "applies a block reflector", either_side},
  };
}

}  // namespace ksweep::lapack

#include "families/blas/routine.hpp"
#include "families/common/triangular_solve.hpp"

namespace ksweep::blas {
namespace {

Term old_value(Problem& problem, OperandId output) { return {problem.scalar("beta"), Factor{output}}; }

void gemmt(Problem& problem) {
  const int64_t n = problem.integer("N");
  const Factor a = op_matrix(problem, matrix_a, "transA", n, problem.integer("K"));
  const Factor b = second_input(problem, a, op_matrix(problem, matrix_b, "transB", problem.integer("K"), n));
  const OperandId c = add_matrix(problem, matrix_c, triangle(problem, n, Symmetry::none));
  expect_equation(problem, c, {{problem.scalar("alpha"), a, b}, old_value(problem, c)});
}

// A square A beside an M x N matrix B.
struct Sided {
  bool on_right;
  Shape b_shape;
  OperandId a;
  OperandId b;

  Sided(Problem& problem, Symmetry symmetry)
      : on_right(problem.is("side", "right")),
        b_shape(general(problem, problem.integer("M"), problem.integer("N"))),
        a(add_matrix(problem, matrix_a, triangle(problem, on_right ? b_shape.columns : b_shape.rows, symmetry))),
        b(add_matrix(problem, matrix_b, b_shape)) {}

  Term product(Scalar alpha, Factor square) const {
    return on_right ? Term{alpha, Factor{b}, square} : Term{alpha, square, Factor{b}};
  }
};

template <Symmetry symmetry>
void symm(Problem& problem) {
  const Sided sided(problem, symmetry);
  const OperandId c = add_matrix(problem, matrix_c, sided.b_shape);
  expect_equation(problem, c, {sided.product(problem.scalar("alpha"), {sided.a}), old_value(problem, c)});
}

void trmm(Problem& problem) {
  const Sided sided(problem, Symmetry::none);
  expect_equation(problem, sided.b, {sided.product(problem.scalar("alpha"), op(problem, sided.a, "transA"))});
}

void trsm(Problem& problem) {
  const Sided sided(problem, Symmetry::none);
  expect_triangular_solve(problem, op(problem, sided.a, "transA"), sided.b, problem.scalar("alpha"), sided.on_right);
}

template <Symmetry symmetry, int rank_factor>
void rank_update(Problem& problem) {
  if (symmetry == Symmetry::hermitian) {
    problem.require(!problem.is("transA", "t"), "transA must be n or c for a Hermitian update");
  } else if (problem.type().is_complex()) {
    problem.require(!problem.is("transA", "c"), "transA must be n or t for a complex symmetric update");
  }
  const int64_t n = problem.integer("N");
  const int64_t k = problem.integer("K");
  const Scalar alpha = problem.scalar("alpha");
  const Factor a = op_matrix(problem, matrix_a, "transA", n, k);
  const Factor b = rank_factor == 2 ? second_input(problem, a, op_matrix(problem, matrix_b, "transA", n, k)) : a;
  const OperandId c = add_matrix(problem, matrix_c, triangle(problem, n, symmetry));
  std::vector<Term> terms{{alpha, a, mirrored(b, symmetry)}, old_value(problem, c)};
  if (rank_factor == 2)
    terms.push_back({symmetry == Symmetry::hermitian ? std::conj(alpha) : alpha, b, mirrored(a, symmetry)});
  expect_equation(problem, c, std::move(terms));
}

Factor op_with_conjugate(const Problem& problem, OperandId a) {
  const Factor factor = op(problem, a, "transA");
  return problem.has("conjA") && problem.is("conjA", "true") ? factor.conjugate() : factor;
}

Shape copied_shape(const Problem& problem) {
  const int64_t m = problem.integer("M");
  const int64_t n = problem.integer("N");
  return problem.is("transA", "n") ? general(problem, m, n) : general(problem, n, m);
}

void omatcopy(Problem& problem) {
  const OperandId a = add_matrix(problem, matrix_a, general(problem, problem.integer("M"), problem.integer("N")));
  const OperandId b = add_matrix(problem, matrix_b, copied_shape(problem));
  expect_equation(problem, b, {{problem.scalar("alpha"), op_with_conjugate(problem, a)}});
}

void imatcopy(Problem& problem) {
  const OperandId a = add_matrix(problem, matrix_a, general(problem, problem.integer("M"), problem.integer("N")));
  const Layout result = matrix_layout(problem, {"A", "ldb", "offA"}, copied_shape(problem));
  if (result != problem.operand(a).layout) problem.operand(a).rearranged = result;
  expect_equation(
      problem, a,
      {{.scalar = problem.scalar("alpha"), .left = op_with_conjugate(problem, a), .multiplies_by_zero = true}});
}

}  // namespace

std::vector<Routine> level3() {
  using enum Symmetry;
  return {
      {"gemmt", gemmt, "one triangle of gemm"},
      {"symm", symm<symmetric>, "gemm with a symmetric A"},
      {"hemm", symm<hermitian>, "gemm with a Hermitian A"},
      {"trmm", trmm, "B = alpha op(A) B, A triangular"},
      {"trsm", trsm, "B = alpha inverse(op(A)) B, A triangular"},
      {"syrk", rank_update<symmetric, 1>, "symmetric rank-k update"},
      {"herk", rank_update<hermitian, 1>, "Hermitian rank-k update"},
      {"syr2k", rank_update<symmetric, 2>, "symmetric rank-2k update"},
      {"her2k", rank_update<hermitian, 2>, "Hermitian rank-2k update"},
      {"omatcopy", omatcopy, "B = alpha op(A)"},
      {"imatcopy", imatcopy, "A = alpha op(A), in place"},
  };
}

}  // namespace ksweep::blas

#include "families/blas/routine.hpp"
#include "families/common/traits.hpp"
#include "families/common/triangular_solve.hpp"

namespace ksweep::blas {
namespace {

// y = alpha a x + beta y
void multiply_vector(Problem& problem, Factor a) {
  const Extent extent(problem.operand(a.operand).layout.shape, a.transposed);
  const OperandId x = add_vector(problem, vector_x, extent.columns);
  const OperandId y = add_vector(problem, vector_y, extent.rows);
  Equation update{y, {{problem.scalar("alpha"), a, Factor{x}}, {problem.scalar("beta"), Factor{y}}}};
  if (extent.columns > 0) return expect_equation(problem, y, std::move(update.terms));
  expect_equations(problem, {{{y, {{1, Factor{y}}}}}, Alternative{trait::empty_product, std::move(update)}});
}

template <Storage storage>
void gemv(Problem& problem) {
  Shape shape = general(problem, problem.integer("M"), problem.integer("N"));
  if (storage == Storage::band) {
    shape.below = std::min(problem.integer("KL"), unbounded - 1);
    shape.above = std::min(problem.integer("KU"), unbounded - 1);
  }
  multiply_vector(problem, op(problem, add_matrix(problem, matrix_a, shape, storage), "transA"));
}

OperandId square_matrix(Problem& problem, Symmetry symmetry, Storage storage) {
  return add_matrix(problem, matrix_a, triangle(problem, problem.integer("N"), symmetry, storage), storage);
}

template <Symmetry symmetry, Storage storage>
void symv(Problem& problem) {
  multiply_vector(problem, {square_matrix(problem, symmetry, storage)});
}

template <Storage storage, bool solves>
void trmv(Problem& problem) {
  const Factor a = op(problem, square_matrix(problem, Symmetry::none, storage), "transA");
  const OperandId x = add_vector(problem, vector_x, problem.integer("N"));
  if (solves) return expect_triangular_solve(problem, a, x, 1, false);
  expect_equation(problem, x, {{1, a, Factor{x}}});
}

template <bool conjugates>
void ger(Problem& problem) {
  const Shape shape = general(problem, problem.integer("M"), problem.integer("N"));
  const Factor x{add_vector(problem, vector_x, shape.rows)};
  const Factor y = second_input(problem, x, {add_vector(problem, vector_y, shape.columns), true, conjugates});
  const OperandId a = add_matrix(problem, matrix_a, shape);
  expect_equation(problem, a, {{problem.scalar("alpha"), x, y}, {1, Factor{a}}});
}

template <Symmetry symmetry, Storage storage, int rank>
void syr(Problem& problem) {
  const Scalar alpha = problem.scalar("alpha");
  const Factor x{add_vector(problem, vector_x, problem.integer("N"))};
  const Factor y = rank == 2 ? second_input(problem, x, {add_vector(problem, vector_y, problem.integer("N"))}) : x;
  const OperandId a = square_matrix(problem, symmetry, storage);
  std::vector<Term> terms{{alpha, x, mirrored(y, symmetry)}, {1, Factor{a}}};
  if (rank == 2) terms.push_back({std::conj(alpha), y, mirrored(x, symmetry)});
  expect_equation(problem, a, std::move(terms));
}

}  // namespace

std::vector<Routine> level2() {
  using enum Symmetry;
  using enum Storage;
  return {
      {"gemv", gemv<full>, "y = alpha op(A) x + beta y"},
      {"gbmv", gemv<band>, "gemv with a banded A"},
      {"symv", symv<symmetric, full>, "gemv with a symmetric A"},
      {"sbmv", symv<symmetric, band>, "symv with a banded A"},
      {"spmv", symv<symmetric, packed>, "symv with a packed A"},
      {"hemv", symv<hermitian, full>, "gemv with a Hermitian A"},
      {"hbmv", symv<hermitian, band>, "hemv with a banded A"},
      {"hpmv", symv<hermitian, packed>, "hemv with a packed A"},
      {"trmv", trmv<full, false>, "x = op(A) x, A triangular"},
      {"tbmv", trmv<band, false>, "trmv with a banded A"},
      {"tpmv", trmv<packed, false>, "trmv with a packed A"},
      {"trsv", trmv<full, true>, "x = inverse(op(A)) x, A triangular"},
      {"tbsv", trmv<band, true>, "trsv with a banded A"},
      {"tpsv", trmv<packed, true>, "trsv with a packed A"},
      {"ger", ger<false>, "A = alpha x transpose(y) + A"},
      {"geru", ger<false>, "A = alpha x transpose(y) + A"},
      {"gerc", ger<true>, "geru with y conjugated"},
      {"syr", syr<symmetric, full, 1>, "symmetric rank-1 update"},
      {"spr", syr<symmetric, packed, 1>, "syr with a packed A"},
      {"her", syr<hermitian, full, 1>, "Hermitian rank-1 update"},
      {"hpr", syr<hermitian, packed, 1>, "her with a packed A"},
      {"syr2", syr<symmetric, full, 2>, "symmetric rank-2 update"},
      {"spr2", syr<symmetric, packed, 2>, "syr2 with a packed A"},
      {"her2", syr<hermitian, full, 2>, "Hermitian rank-2 update"},
      {"hpr2", syr<hermitian, packed, 2>, "her2 with a packed A"},
  };
}

}  // namespace ksweep::blas

#include "families/blas/routine.hpp"
#include "families/common/triangular_solve.hpp"

namespace ksweep::blas {
namespace {

// y = alpha a x + beta y
void multiply_vector(Problem& problem, Factor a) {
  const Extent extent(problem.operand(a.operand).layout.shape, a.transposed);
  const OperandId x = problem.vector(vector_x, extent.columns);
  const OperandId y = problem.vector(vector_y, extent.rows);
  Equation update{y, {{problem.scalar("alpha"), a, Factor{x}}, {problem.scalar("beta"), Factor{y}}}};
  if (extent.columns > 0) return mean_equation(problem, y, std::move(update.terms));
  mean_equations(problem, {{{y, {{1, Factor{y}}}}}, Alternative{trait::empty_product, std::move(update)}});
}

template <Storage storage>
void gemv(Problem& problem) {
  Shape shape = general(problem, problem.integer("M"), problem.integer("N"));
  if (storage == Storage::band) {
    shape.below = std::min(problem.integer("KL"), unbounded - 1);
    shape.above = std::min(problem.integer("KU"), unbounded - 1);
  }
  multiply_vector(problem, op(problem, problem.matrix(matrix_a, shape, storage), "transA"));
}

OperandId square_matrix(Problem& problem, Symmetry symmetry, Storage storage) {
  return problem.matrix(matrix_a, triangle(problem, problem.integer("N"), symmetry, storage), storage);
}

template <Symmetry symmetry, Storage storage>
void symv(Problem& problem) {
  multiply_vector(problem, {square_matrix(problem, symmetry, storage)});
}

template <Storage storage, bool solves>
void trmv(Problem& problem) {
  const Factor a = op(problem, square_matrix(problem, Symmetry::none, storage), "transA");
  const OperandId x = problem.vector(vector_x, problem.integer("N"));
  if (solves) return mean_triangular_solve(problem, a, x, 1, false);
  mean_equation(problem, x, {{1, a, Factor{x}}});
}

template <bool conjugates>
void ger(Problem& problem) {
  const Shape shape = general(problem, problem.integer("M"), problem.integer("N"));
  const OperandId x = problem.vector(vector_x, shape.rows);
  const OperandId y = problem.vector(vector_y, shape.columns);
  const OperandId a = problem.matrix(matrix_a, shape);
  mean_equation(problem, a, {{problem.scalar("alpha"), Factor{x}, Factor{y, true, conjugates}}, {1, Factor{a}}});
}

template <Symmetry symmetry, Storage storage, int rank>
void syr(Problem& problem) {
  const Scalar alpha = problem.scalar("alpha");
  const Factor x{problem.vector(vector_x, problem.integer("N"))};
  const Factor y = rank == 2 ? Factor{problem.vector(vector_y, problem.integer("N"))} : x;
  const OperandId a = square_matrix(problem, symmetry, storage);
  std::vector<Term> terms{{alpha, x, mirrored(y, symmetry)}, {1, Factor{a}}};
  if (rank == 2) terms.push_back({std::conj(alpha), y, mirrored(x, symmetry)});
  mean_equation(problem, a, std::move(terms));
}

}  // namespace

std::vector<Routine> level2() {
  using enum Symmetry;
  using enum Storage;
  return {
      {"gemv", "s d c z", "order transA M N alpha beta A x y", gemv<full>, "y = alpha op(A) x + beta y"},
      {"gbmv", "s d c z", "order transA M N KL KU alpha beta A x y", gemv<band>, "gemv with a banded A"},
      {"symv", "s d", "order uplo N alpha beta A x y", symv<symmetric, full>, "gemv with a symmetric A"},
      {"sbmv", "s d", "order uplo N K:band alpha beta A x y", symv<symmetric, band>, "symv with a banded A"},
      {"spmv", "s d", "order uplo N alpha beta AP x y", symv<symmetric, packed>, "symv with a packed A"},
      {"hemv", "c z", "order uplo N alpha beta A x y", symv<hermitian, full>, "gemv with a Hermitian A"},
      {"hbmv", "c z", "order uplo N K:band alpha beta A x y", symv<hermitian, band>, "hemv with a banded A"},
      {"hpmv", "c z", "order uplo N alpha beta AP x y", symv<hermitian, packed>, "hemv with a packed A"},
      {"trmv", "s d c z", "order transA uplo diag N A x", trmv<full, false>, "x = op(A) x, A triangular"},
      {"tbmv", "s d c z", "order transA uplo diag N K:band A x", trmv<band, false>, "trmv with a banded A"},
      {"tpmv", "s d c z", "order transA uplo diag N AP x", trmv<packed, false>, "trmv with a packed A"},
      {"trsv", "s d c z", "order transA uplo diag N A x", trmv<full, true>, "x = inverse(op(A)) x, A triangular"},
      {"tbsv", "s d c z", "order transA uplo diag N K:band A x", trmv<band, true>, "trsv with a banded A"},
      {"tpsv", "s d c z", "order transA uplo diag N AP x", trmv<packed, true>, "trsv with a packed A"},
      {"ger", "s d", "order M N alpha x y A", ger<false>, "A = alpha x transpose(y) + A"},
      {"geru", "c z", "order M N alpha x y A", ger<false>, "A = alpha x transpose(y) + A"},
      {"gerc", "c z", "order M N alpha x y A", ger<true>, "geru with y conjugated"},
      {"syr", "s d", "order uplo N alpha x A", syr<symmetric, full, 1>, "symmetric rank-1 update"},
      {"spr", "s d", "order uplo N alpha x AP", syr<symmetric, packed, 1>, "syr with a packed A"},
      {"her", "c z", "order uplo N alpha:real x A", syr<hermitian, full, 1>, "Hermitian rank-1 update"},
      {"hpr", "c z", "order uplo N alpha:real x AP", syr<hermitian, packed, 1>, "her with a packed A"},
      {"syr2", "s d", "order uplo N alpha x y A", syr<symmetric, full, 2>, "symmetric rank-2 update"},
      {"spr2", "s d", "order uplo N alpha x y AP", syr<symmetric, packed, 2>, "syr2 with a packed A"},
      {"her2", "c z", "order uplo N alpha x y A", syr<hermitian, full, 2>, "Hermitian rank-2 update"},
      {"hpr2", "c z", "order uplo N alpha x y AP", syr<hermitian, packed, 2>, "her2 with a packed A"},
  };
}

}  // namespace ksweep::blas

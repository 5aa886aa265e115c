// Least squares with constraints. ggglm's (A, B) and the adjoints of gglse's (B, A) must be pairs of the same kind:
// the first matrix has independent columns, and the two together have independent rows.
#include <algorithm>
#include <cmath>

#include "families/lapack/attachments.hpp"
#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/inputs/rotations.hpp"

namespace ksweep::lapack {
namespace {

// Each of the two blocks below has a condition number of up to 4.
constexpr double pair_condition = 4 * 4;

// Q [F; 0] and Q [random; S], where F is square and S is wide. The facts get Q, and the right singular vectors of S.
std::pair<Matrix, Matrix> full_rank_pair(Recipe& recipe, int64_t rows, int64_t first_columns, int64_t second_columns) {
  Matrix first(rows, first_columns);
  Matrix second(rows, second_columns);
  first.set_block(0, 0, general_matrix(recipe, first_columns, first_columns));
  Matrix coupling = random_matrix(recipe, first_columns, second_columns);
  coupling.scale(1 / std::sqrt(static_cast<double>(1 + rows + second_columns)));
  second.set_block(0, 0, coupling);
  second.set_block(first_columns, 0, general_matrix(recipe, rows - first_columns, second_columns));
  const Rotations q(recipe, rows, recipe.block_starts(rows));
  recipe.facts.left = q.map();
  return {q.times(std::move(first)), q.times(std::move(second))};
}

// The coordinates of a vector in the columns of `basis` from `first` on.
LinearMap coordinates_from(const LinearMap& basis, int64_t first) {
  return padded(identity(basis.rows() - first), basis.rows(), basis.rows(), first) * adjoint(basis);
}

// Returns whether there is a solution to check. The kind `zero` has no full rank.
bool has_full_rank(const Arguments& call, const Judge& judge) {
  const bool is_zero = call["N"] > 0 && call.is("matrix", "zero");
  if (is_zero)
    judge.require(judge.integer("info") > 0, "info: got {}, but the rank is not full", judge.integer("info"));
  if (!is_zero) judge.require_info(0);
  return !is_zero && call["N"] > 0;
}

void put_equality_problem(const Arguments& call, Inputs& in) {
  const auto [b, a] = full_rank_pair(in, call["N"], call["P"], call["M"]);
  in.put("A", a.adjoint());
  in.put("B", b.adjoint());
}

// The gradient of |c - A x|² must have no part along which B x stays the same.
void check_equality_problem(const Arguments& call, Judge& judge) {
  if (!has_full_rank(call, judge)) return;
  const Matrix a = judge.input("A");
  const Matrix c = judge.input("C");
  const Matrix x = judge.output("X");
  const int64_t length = std::max(call["M"], call["N"]);
  judge.solves(judge.input("B"), x, judge.input("D"), static_cast<double>(length));
  const LinearMap residual = c - LinearMap(a) * x;
  const long double reach = judge.scale(c) + judge.scale(a) * norm(x);
  judge.small("A^H (c - A x), in the null space of B",
              coordinates_from(judge.facts().left.value(), call["P"]) * adjoint(a) * residual, length,
              std::sqrt(pair_condition) * judge.scale(a.transposed()) * reach);
  long double squares = 0;
  for (const Wide& value : residual.apply({1}, false)) squares += std::norm(value);
  const int64_t free = call["N"] - call["P"];
  judge.small("the length of the end of C - that of c - A x",
              std::abs(frobenius_norm(judge.output("C").block(free, 0, a.rows() - free, 1)) - std::sqrt(squares)),
              static_cast<double>(length), reach);
}

void put_markov_model(const Arguments& call, Inputs& in) {
  const auto [a, b] = full_rank_pair(in, call["N"], call["M"], call["P"]);
  in.put("A", a);
  in.put("B", b);
}

// y is shortest if it has no part that A x can make up for.
void check_markov_model(const Arguments& call, Judge& judge) {
  if (call["N"] == 0) judge.require(norm(judge.output("Y")) == 0, "Y is not 0");
  if (!has_full_rank(call, judge)) return;
  const LinearMap a = judge.input("A");
  const LinearMap b = judge.input("B");
  const Matrix x = judge.output("X");
  const Matrix y = judge.output("Y");
  const int64_t length = std::max(call["N"], call["P"]);
  judge.small("d - A x - B y", judge.input("D") - a * x - b * y, length,
              (judge.scale(a) + judge.scale(b)) * (judge.scale(x) + judge.scale(y)));
  judge.small("the part of y that is not needed",
              coordinates_from(judge.facts().right.value(), call["N"] - call["M"]) * y, length,
              pair_condition * judge.scale(y));
}

const Attached<InputSet> constrained_inputs{{"equality_problem", put_equality_problem},
                                            {"markov_model", put_markov_model}};
const Attached<Residual> constrained_checks{{"equality_problem", check_equality_problem, linear_threshold},
                                            {"markov_model", check_markov_model, linear_threshold}};

}  // namespace
}  // namespace ksweep::lapack

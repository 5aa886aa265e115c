// The factorisations that only a routine or two have, and other work on factors.
#include <algorithm>
#include <cmath>

#include "families/lapack/systems/method.hpp"

namespace ksweep::lapack {
namespace {

// Beyond the rank, the diagonal of what is left is at most tol, and so are its other elements.
void check_pivoted_cholesky(const Arguments& call, Judge& judge) {
  const Matrix a = judge.input("A");
  const int64_t n = a.rows();
  if (n == 0) return judge.require_info(0);
  const int64_t rank = judge.integer("rank");
  if (rank < 0 || rank > n) Judge::fail(fmt::format("rank: got {}, expected 0 to {}", rank, n));
  judge.require((judge.integer("info") > 0) == (rank < n), "info: got {}, with a rank of {}", judge.integer("info"),
                rank);
  const Matrix l = judge.output("A").corner(n, rank).lower();
  require_positive_diagonal("A", l);
  const double tolerance = std::max(0.0, call.real("tol"));
  const long double rounding = judge.limit(static_cast<double>(n), judge.scale(a));
  for (int64_t k = 1; k < rank; ++k) {
    const long double pivot = std::norm(Wide(l(k, k)));
    judge.require(pivot <= std::norm(Wide(l(k - 1, k - 1))) + rounding, "pivot {} is larger than the one before", k);
    judge.require(pivot >= tolerance - rounding, "pivot {} is below tol", k);
  }
  const LinearMap factor = permutation(read_permutation(judge, "piv")) * l;
  const long double left_out = static_cast<long double>(n - rank) * tolerance;
  judge.small("P L L^H P^T - A", std::max(0.0L, norm(factor * adjoint(factor) - a) - left_out), static_cast<double>(n),
              judge.scale(a));
}

// S is upper triangular in its first (N + KD) / 2 rows, and lower triangular in the others.
void check_split_cholesky(const Arguments& call, Judge& judge) {
  if (judge.facts().bad_column)
    return judge.require(judge.integer("info") > 0, "info: got {}, but A is not positive definite",
                         judge.integer("info"));
  judge.require_info(0);
  const Matrix a = judge.input("A");
  const int64_t split = std::min(a.rows(), (a.rows() + call["KD"]) / 2);
  const Matrix stored = judge.output("A");
  Matrix s = stored.lower();
  s.set_block(0, 0, stored.corner(split, split).upper());
  judge.small("S^H S - A", adjoint(s) * s - a, a.rows(), judge.scale(a));
}

LinearMap completely_pivoted(const Judge& judge, const Matrix& stored) {
  const auto columns = judge.integers("jpiv");
  require_later_rows(columns, stored.rows(), "jpiv");
  return lu_factors(stored, judge.integers("ipiv")).product * adjoint(interchanges(stored.rows(), columns));
}

// A pivot that is too small is raised to about roundoff, which info reports.
void check_complete_pivoting(const Arguments& /*call*/, Judge& judge) {
  const Matrix a = judge.input("A");
  const Matrix stored = judge.output("A");
  judge.require_info(judge.facts().bad_column ? a.rows() : 0);
  check_multipliers(judge, stored);
  for (int64_t k = 0; k < a.rows(); ++k) {
    judge.require(largest_magnitude(stored.block(k, k, 1, a.rows() - k)) <=
                      magnitude(stored(k, k)) * (judge.type().is_complex() ? 1.5 : 1),
                  "pivot {} is not the largest of its row", k);
  }
  // No pivot stays below the smallest normal number over the roundoff.
  const long double roundoff = judge.type().unit_roundoff();
  judge.small("P L U Q - A", completely_pivoted(judge, stored) - a, a.rows(),
              norm(a) + judge.scale(0, 1) / roundoff / roundoff);
}

void check_scaled_solution(const Arguments& call, Judge& judge) {
  const double scale = judge.output("scale")[0].real();
  judge.require(scale > 0 && scale <= 1, "scale: got {}, expected above 0 and up to 1", scale);
  Matrix b = judge.input("B");
  b.scale(scale);
  judge.solves(completely_pivoted(judge, judge.input("A")), judge.output("B"), b, solution_length(call["N"]));
}

void check_converted_factors(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const IndefiniteForm form = Method(call).form;
  const auto pivots = judge.integers("ipiv");
  const bool converts = call["way"] == 'C';
  const Matrix joined = converts ? judge.input("A") : judge.output("A");
  const Matrix apart = converts ? judge.output("A") : judge.input("A");
  const SeparateFactors expected = separate(joined, pivots, form, joined.rows());
  const SeparateFactors got = already_separate(apart, converts ? judge.output("E") : judge.input("E"), pivots, form);
  judge.require(got.stored.lower().values() == expected.stored.lower().values(), "L or the diagonal of D was changed");
  judge.require(got.beside.values() == expected.beside.values(),
                "E differs from the diagonal beside the main one of D");
}

// lauum multiplies U by its adjoint on the right, and L on the left.
void check_triangle_product(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const Matrix stored = judge.input("A");
  const LinearMap u = stored.upper();
  judge.small(call.is_upper() ? "U U^H - A" : "L^H L - A", u * adjoint(u) - judge.output("A"), stored.rows(),
              judge.scale(stored.upper()) * judge.scale(stored.lower()));
}

void check_triangular_solution(const Arguments& call, Judge& judge) {
  const LinearMap a = operation(call, judge.input("A"));
  const Matrix x = judge.output("B");
  Matrix b = judge.input("B");
  b.scale(call.scalar("alpha"));
  if (call["side"] == 'L') return judge.solves(a, x, b, solution_length(a.rows()));
  judge.solves(transpose(a), x.transposed(), b.transposed(), solution_length(a.rows()));
}

const Attached<Residual> special_factor_checks{{"pivoted_cholesky", check_pivoted_cholesky, linear_threshold},
                                               {"split_cholesky", check_split_cholesky, linear_threshold},
                                               {"complete_pivoting", check_complete_pivoting, linear_threshold},
                                               {"scaled_solution", check_scaled_solution, linear_threshold},
                                               {"converted_factors", check_converted_factors, std::nullopt},
                                               {"triangle_product", check_triangle_product, linear_threshold},
                                               {"triangular_solution", check_triangular_solution, linear_threshold}};

}  // namespace
}  // namespace ksweep::lapack

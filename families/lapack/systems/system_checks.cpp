// One check for each task of the routines for linear systems. See method.hpp.
#include <algorithm>
#include <cmath>

#include "families/lapack/systems/accuracy.hpp"
#include "families/lapack/systems/method.hpp"

namespace ksweep::lapack {
namespace {

// gecon has no pivots, as they do not change a norm.
Method::Read inputs_of(const Judge& judge) {
  return [&](std::string_view name) { return judge.has(name) ? judge.input(name) : Matrix(); };
}
Method::Read outputs_of(const Judge& judge) {
  return [&](std::string_view name) { return judge.output(name); };
}

// The outputs must be the factors of `a`. Returns the info that goes with them.
int64_t check_new_factors(Judge& judge, const Method& method, const Matrix& a, std::string_view suffix = "") {
  const auto bad_column = judge.facts().bad_column;
  if (method.kind == Method::Kind::cholesky) {
    const int64_t info = judge.integer("info");
    if (bad_column) return *bad_column + 1;
    if (info > 0 && info <= a.rows()) judge.require_info(0);
    require_positive_diagonal(std::string(method.is_tridiagonal ? "D" : "A").append(suffix),
                              method.matrix(outputs_of(judge), suffix));
  }
  if (method.kind == Method::Kind::lu) check_multipliers(judge, method.matrix(outputs_of(judge), suffix));
  // Aasen's method does not notice that T is singular.
  return check_product(judge, method.factors(outputs_of(judge), suffix), a, method.kind != Method::Kind::aasen);
}

// The diagonals for the fill-in of a band hold NaN.
Matrix matrix_before_call(const Judge& judge, const Method& method) {
  const Matrix a = method.matrix(inputs_of(judge));
  return method.is_band ? a.lower(-method.above) : a;
}

void check_factorisation(const Arguments& call, Judge& judge) {
  const Method method(call);
  judge.require_info(check_new_factors(judge, method, matrix_before_call(judge, method)));
}

// Returns whether the given factors are regular, which info must say.
bool are_regular(const Judge& judge, const Factors& factors) {
  judge.require_info(factors.zeros.empty() ? 0 : factors.zeros[0]);
  return factors.zeros.empty();
}

// Symmetric pivoting is less stable than partial pivoting, so a solution by it gets the same limit as the factors.
void check_solved_in_place(const Arguments& call, Judge& judge, const LinearMap& a, double growth = 0) {
  const Method::Kind kind = Method(call).kind;
  const bool is_indefinite = kind == Method::Kind::indefinite || kind == Method::Kind::aasen;
  const double length = is_indefinite ? std::max(growth, static_cast<double>(a.rows())) : solution_length(a.rows());
  judge.solves(a, judge.output("B"), judge.input("B"), length);
}

// With nothing to solve, some libraries return at once.
bool skips_empty_solve(const Arguments& call, const Judge& judge) {
  return call["nrhs"] == 0 && judge.integer("info") == 0;
}

void check_solution_from_factors(const Arguments& call, Judge& judge) {
  const Factors factors = Method(call).factors(inputs_of(judge));
  if (!skips_empty_solve(call, judge) && are_regular(judge, factors))
    check_solved_in_place(call, judge, operation(call, factors.product));
}

// For a driver whose factors are not documented, or not kept.
void check_solution_alone(const Arguments& call, Judge& judge) {
  if (skips_empty_solve(call, judge)) return;
  const Method method(call);
  // Interchanges of columns move the zero.
  if (judge.facts().bad_column && method.kind == Method::Kind::aasen)
    return judge.require(judge.integer("info") > 0, "info: got {}, but A has a column of zeros", judge.integer("info"));
  if (judge.succeeded())
    check_solved_in_place(call, judge, method.matrix([&](std::string_view name) { return judge.original(name); }));
}

void check_driver(const Arguments& call, Judge& judge) {
  const Method method(call);
  const Matrix a = matrix_before_call(judge, method);
  const auto is_unchanged = [&] {
    return method.matrix([&](std::string_view name) { return judge.partial_output(name); }).lower().values() ==
           a.lower().values();
  };
  if (skips_empty_solve(call, judge) && is_unchanged()) return;
  const int64_t info = check_new_factors(judge, method, a);
  if (method.kind == Method::Kind::aasen) return check_solution_alone(call, judge);
  judge.require_info(info);
  if (info == 0) check_solved_in_place(call, judge, a, error_growth(method.factors(outputs_of(judge)), a));
}

// It stops refining at a residual that is √n times the usual one.
void check_mixed_precision(const Arguments& call, Judge& judge) {
  if (skips_empty_solve(call, judge)) return;
  const Matrix a = judge.input("A");
  if (judge.integer("iter") >= 0) {
    judge.require(judge.output("A").values() == a.values(), "A was changed, although iter is {}",
                  judge.integer("iter"));
    if (!judge.succeeded()) return;
  } else {
    judge.require_info(check_new_factors(judge, Method(call), a));
    if (judge.integer("info") != 0) return;
  }
  judge.solves(a, judge.output("X"), judge.input("B"), std::sqrt(static_cast<double>(a.rows())));
}

void check_inverse(const Arguments& call, Judge& judge) {
  const Factors factors = Method(call).factors(inputs_of(judge));
  if (are_regular(judge, factors)) judge.inverts(factors.product, judge.output("A"));
}

void check_condition(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const Factors factors = Method(call).factors(inputs_of(judge));
  const bool by_rows = call.has("norm") && call["norm"] == 'I';
  const long double matrix_norm = judge.has("anorm") ? judge.input("anorm")[0].real()
                                  : by_rows          ? norm(judge.input("A").transposed())
                                                     : norm(judge.input("A"));
  auto inverse = factors.zeros.empty() ? factors.inverse : std::nullopt;
  if (inverse && by_rows) inverse = adjoint(*inverse);
  check_rcond(judge, call["N"], matrix_norm, inverse);
}

// LAPACK's count of the terms in a row of B - A X. That of a band may take in diagonals which the matrix is too small
// for.
int64_t terms_in_row(const Arguments& call) {
  return std::max<int64_t>({call["N"] + 1, 4, call.has("KD") ? call["KD"] + 2 : 0});
}

// Those for triangles only give the bounds, and leave X as it is.
void check_refinement(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const Method method(call);
  const bool refines = method.kind != Method::Kind::triangle;
  const Matrix a = operation(call, method.matrix(inputs_of(judge)));
  const Matrix x = judge.output("X");
  const Matrix b = judge.input("B");
  if (refines) judge.solves(a, x, b, solution_length(a.rows()));
  const LinearMap inverse = operation(call, method.factors(inputs_of(judge), refines ? "F" : "").inverse.value());
  check_error_bounds(judge, {a, inverse, x, b, Matrix(a.rows(), 1, 1), terms_in_row(call)});
}

// What an expert driver multiplied the rows and the columns by.
std::pair<Matrix, Matrix> equilibration_of(const Arguments& call, const Judge& judge) {
  const Matrix ones(call["N"], 1, 1);
  const int64_t letter = judge.has("equed") ? judge.integer("equed") : 'N';
  const std::string_view letters = call["fact"] == 'N' ? "N" : judge.has("S") ? "NY" : "NRCB";
  judge.require(letters.find(static_cast<char>(letter)) != std::string_view::npos,
                "equed: got the character {}, expected one of {}", letter, letters);
  if (letter == 'Y') return {judge.output("S"), judge.output("S")};
  return {letter == 'R' || letter == 'B' ? judge.output("R") : ones,
          letter == 'C' || letter == 'B' ? judge.output("C") : ones};
}

// gesvx and gbsvx leave it in the first element of their real workspace. A library may pick a complex element by
// |re| + |im|, and so one that is smaller than the largest by a factor of √2.
void check_pivot_growth(Judge& judge, const Matrix& a, int64_t columns) {
  const char* name = judge.type().is_complex() ? "rwork" : "work";
  const long double largest = largest_magnitude(judge.output("AF").corner(columns, columns).upper());
  const long double expected = largest == 0 ? 1 : largest_magnitude(a.corner(a.rows(), columns)) / largest;
  judge.near(name, 0, judge.partial_output(name)[0], expected,
             judge.limit(1, expected) + (judge.type().is_complex() ? (std::sqrt(2.0) - 1) * expected : 0));
}

void check_expert_driver(const Arguments& call, Judge& judge) {
  const Method method(call);
  const int64_t n = call["N"];
  const auto [rows, columns] = equilibration_of(call, judge);
  const Matrix a = method.matrix(outputs_of(judge));
  if (call["fact"] == 'E')
    judge.small("R A C - the equilibrated A", diagonal(rows) * judge.input("A") * diagonal(columns) - a, 1,
                judge.scale(a));
  const int64_t failure = call["fact"] == 'F' ? 0 : check_new_factors(judge, method, a, "F");
  if (judge.has("R")) check_pivot_growth(judge, a, failure > 0 ? failure : n);
  const double rcond = judge.output("rcond")[0].real();
  judge.require_info(failure > 0 ? failure : rcond < judge.type().unit_roundoff() ? n + 1 : 0);
  if (failure > 0) return judge.require(rcond == 0, "rcond: got {}, expected 0", rcond);

  const Matrix applied = operation(call, a);
  const LinearMap inverse = operation(call, method.factors(outputs_of(judge), "F").inverse.value());
  check_rcond(judge, n, norm(applied), inverse);
  const bool is_plain = !call.has("trans") || call["trans"] == 'N';
  const Matrix& weights = is_plain ? columns : rows;
  const Matrix b = judge.output("B");
  judge.small("R B - the equilibrated B", diagonal(is_plain ? rows : columns) * judge.input("B") - b, 1,
              judge.scale(b));
  Matrix x = judge.output("X");
  for (int64_t j = 0; j < x.columns(); ++j) {
    for (int64_t i = 0; i < n; ++i) x(i, j) /= weights[i].real();
  }
  judge.solves(applied, x, b, solution_length(n));
  check_error_bounds(judge, {applied, inverse, x, b, weights, terms_in_row(call)});
}

const Attached<Residual> system_checks{{"factorisation", check_factorisation, linear_threshold},
                                       {"solution_from_factors", check_solution_from_factors, linear_threshold},
                                       {"solution_alone", check_solution_alone, linear_threshold},
                                       {"driver", check_driver, linear_threshold},
                                       {"mixed_precision", check_mixed_precision, linear_threshold},
                                       {"inverse", check_inverse, linear_threshold},
                                       {"condition", check_condition, linear_threshold},
                                       {"refinement", check_refinement, linear_threshold},
                                       {"expert_driver", check_expert_driver, linear_threshold}};

}  // namespace
}  // namespace ksweep::lapack

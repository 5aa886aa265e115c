// The routines that find the eigenvalues of a general matrix or pencil, with its eigenvectors or its Schur form.
#include <algorithm>
#include <cmath>

#include "families/lapack/inputs/condensed.hpp"
#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/spectra/balancing.hpp"
#include "families/lapack/spectra/operands.hpp"
#include "families/lapack/spectra/schur_form.hpp"

namespace ksweep::lapack::spectra {
namespace {

Matrix any_eigenproblem(Inputs& in, const Wanted& wanted) { return eigenproblem_matrix(in, wanted.rows); }

void put_general_pencil(const Arguments& call, Inputs& in) {
  const Pencil made = general_pencil(in, call["N"]);
  in.put("A", made.a);
  in.put("B", made.b);
}

// hseqr takes a Z that is the identity outside the active part.
void put_hessenberg_problem(const Arguments& call, Inputs& in) {
  const int64_t n = call["N"];
  const ActivePart part = active_part(call);
  const Matrix h = hessenberg_form(on_root_scale(in, partly_triangular_matrix(in, n, part)));
  const Pencil made = in.has("T") ? triangular_pencil(in, h) : Pencil{h, {}};
  in.put("H", made.a);
  if (in.has("T")) in.put("T", made.b);
  if (call["compz"] != 'V') return;
  Matrix z(n, n);
  z.set_band(0, Matrix(n, 1, 1));
  z.set_block(part.begin, part.begin, unitary_matrix(in, part.end - part.begin, part.end - part.begin));
  in.put("Z", z);
}

void check_estimates(const Arguments& call, const Judge& judge, int64_t count) {
  if (!call.has("sense")) return;
  if (call["sense"] == 'E' || call["sense"] == 'B') require_not_negative(judge, "rconde", count);
  if (call["sense"] == 'V' || call["sense"] == 'B') require_not_negative(judge, "rcondv", count);
}

// Positive if the eigenvalue is selected, and near 0 if rounding can change that.
long double selection_margin(const Direction& value) { return (value.alpha * conj(value.beta)).real(); }

// Sorting may fail only if it has to tell apart eigenvalues that are close, and so near the border of the selection.
bool may_fail_to_sort(const Judge& judge, const Eigenproblem& problem) {
  // LAPACK documents that scaling can also make it fail for a pencil.
  const auto [smaller, larger] = std::minmax(problem.a_scale, problem.b_scale);
  if (problem.b && smaller < judge.type().unit_roundoff() * larger) return true;
  const Facts& facts = judge.facts();
  const Eigenvalues known{facts.spectrum, problem.b ? facts.denominators : Matrix(problem.order(), 1, 1)};
  for (int64_t i = 0; i < known.count(); ++i) {
    if (std::abs(selection_margin(problem.direction(known, i))) < distinct_distance(judge, problem.order()))
      return true;
  }
  return false;
}

void check_sorted(const Judge& judge, const Eigenproblem& form, const Eigenvalues& values, bool sorts) {
  const int64_t count = judge.integer("sdim");
  int64_t expected = 0;
  for (const auto& rows : diagonal_blocks(form.a)) {
    const auto is_selected = [&](int64_t row) { return selection_margin(form.direction(values, row)) > 0; };
    if (!sorts || std::ranges::none_of(rows, is_selected)) continue;
    judge.require(rows[0] == expected, "eigenvalue {} is selected, and comes after one that is not", rows[0]);
    expected += std::ssize(rows);
  }
  judge.require(count == expected, "sdim: got {}, expected {}", count, expected);
}

void check_schur_driver(const Arguments& call, Judge& judge) {
  const ProblemNames names{"A", name_of_b(judge)};
  const Eigenproblem problem = given_problem(judge, names);
  const int64_t n = problem.order();
  const bool sorts = call["sort"] == 'S';
  const int64_t of_sorting = judge.integer("info") - n - (problem.b ? 2 : 1);
  const bool is_unsorted = sorts && (of_sorting == 0 || of_sorting == 1) && may_fail_to_sort(judge, problem);
  if (!is_unsorted) judge.require_info(0);
  const auto left = formed_basis_if(judge, problem.b ? "VSL" : "VS", call[problem.b ? "jobvsl" : "jobvs"] == 'V');
  const auto right = problem.b ? formed_basis_if(judge, "VSR", call["jobvsr"] == 'V') : left;
  const Eigenproblem form = check_schur_form(judge, names, left, right);
  const Eigenvalues values = read_eigenvalues(judge);
  check_known_eigenvalues(judge, problem, values);
  check_block_eigenvalues(judge, form, values);
  if (is_unsorted) return;
  check_sorted(judge, form, values, sorts);
  if (n > 0) check_estimates(call, judge, problem.b ? 2 : 1);
}

void check_schur_iteration(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const ProblemNames names{"H", first_of(judge, {"T"})};
  const Eigenvalues values = read_eigenvalues(judge);
  check_known_eigenvalues(judge, given_problem(judge, names), values);
  const auto right = read_basis(judge, "Z", call["compz"]);
  const auto left = names.b.empty() ? right : read_basis(judge, "Q", call["compq"]);
  if (call["job"] == 'S') check_block_eigenvalues(judge, check_schur_form(judge, names, left, right), values);
}

// The errors are small in the balanced problem, so that is what the vectors are checked against.
void check_eigenvector_driver(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const Eigenproblem problem = given_problem(judge, {"A", name_of_b(judge)});
  const int64_t n = problem.order();
  if (n == 0) return;
  Eigenproblem balanced = problem;
  std::optional<Balancing> balancing;
  long double growth = 1;
  if (call.has("balanc")) {
    balancing = read_balancing(judge, n, call["balanc"]);
    balanced = {judge, balancing->of_matrix(problem.a),
                problem.b ? std::optional(balancing->of_matrix(*problem.b)) : std::nullopt};
    judge.near("abnrm", 0, judge.output("abnrm")[0], norm(balanced.a), judge.value_limit(n, balanced.a_scale));
    if (problem.b)
      judge.near("bbnrm", 0, judge.output("bbnrm")[0], norm(*balanced.b), judge.value_limit(n, balanced.b_scale));
    growth = balancing->rows.spread() * balancing->columns.spread();
  }
  const Eigenvalues values = read_eigenvalues(judge);
  check_known_eigenvalues(judge, problem, values, growth);
  for (const Side side : {Side::right, Side::left}) {
    if (call[side == Side::left ? "left_evect" : "right_evect"] != 'V') continue;
    const Matrix vectors =
        read_eigenvectors(judge, side, values, problem.b ? Normalised::largest_element : Normalised::length);
    check_eigenvectors(judge, balanced, side, values, balancing ? balancing->of_vectors(side, vectors) : vectors);
  }
  check_estimates(call, judge, n);
}

const Attached<Maker> driver_makers{{"eigenproblem", any_eigenproblem}};
const Attached<InputSet> driver_inputs{{"general_pencil", put_general_pencil},
                                       {"hessenberg_problem", put_hessenberg_problem}};
const Attached<Residual> driver_checks{{"schur_driver", check_schur_driver, general_eigen_threshold},
                                       {"schur_iteration", check_schur_iteration, general_eigen_threshold},
                                       {"eigenvector_driver", check_eigenvector_driver, general_eigen_threshold}};

}  // namespace
}  // namespace ksweep::lapack::spectra

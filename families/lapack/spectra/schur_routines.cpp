// The routines that take a Schur form: its eigenvectors, and the reordering of its eigenvalues.
#include <algorithm>
#include <cmath>

#include "families/lapack/inputs/condensed.hpp"
#include "families/lapack/spectra/operands.hpp"
#include "families/lapack/spectra/schur_form.hpp"

namespace ksweep::lapack::spectra {
namespace {

template <class Owner>
ProblemNames form_names(const Owner& owner) {
  return {first_of(owner, {"T", "A", "S"}), first_of(owner, {"B", "P"})};
}

// A block is chosen if any of its rows is.
std::vector<int64_t> chosen_rows(const Blocks& blocks, const Matrix& select, bool chosen = true) {
  std::vector<int64_t> places;
  for (const auto& rows : blocks) {
    if (std::ranges::any_of(rows, [&](int64_t row) { return select[row] != 0.0; }) == chosen)
      places.insert(places.end(), rows.begin(), rows.end());
  }
  return places;
}

Matrix coin_flips(const Recipe& recipe, int64_t count) {
  Matrix flips(count, 1);
  for (Scalar& flip : flips.values()) flip = recipe.rng().one_in(2) ? 1 : 0;
  return flips;
}

Matrix random_selection(Inputs& in, const Wanted& wanted) { return coin_flips(in, wanted.rows); }
Matrix any_schur_form(Inputs& in, const Wanted& wanted) { return schur_form(in, wanted.rows); }

Matrix starting_vectors(Inputs& in, const Wanted& wanted) {
  Matrix vectors(wanted.rows, wanted.columns);
  for (Scalar& value : vectors.values()) value = in.number();
  return vectors;
}

void put_schur_pencil(const Arguments& call, Inputs& in) {
  const Pencil made = schur_pencil(in, call["N"]);
  in.put(form_names(in).a, made.a);
  in.put(form_names(in).b, made.b);
}

// The pencil is (T, I).
void put_solved_schur_form(const Arguments& call, Inputs& in) {
  const int64_t n = call["N"];
  const SolvedSchurForm made = solved_schur_form(in, n);
  const Matrix select = call["howmny"] == 'S' ? coin_flips(in, n) : Matrix(n, 1, 1);
  Matrix left(n, n);
  Matrix right(n, n);
  int64_t column = 0;
  for (const int64_t place : chosen_rows(diagonal_blocks(made.form), select)) {
    left.set_block(0, column, made.left.block(0, place, n, 1));
    right.set_block(0, column++, made.right.block(0, place, n, 1));
  }
  in.put(form_names(in).a, made.form);
  in.put("select", select);
  in.put("VL", left);
  in.put("VR", right);
  if (!in.has("B")) return;
  Matrix unit(n, n);
  unit.set_band(0, Matrix(n, 1, 1));
  in.put("B", unit);
}

void put_hessenberg_eigenvalues(const Arguments& call, Inputs& in) {
  in.put("H", hessenberg_form(eigenproblem_matrix(in, call["N"])));
  Matrix values = in.facts.spectrum;
  if (call.is_complex()) return in.put("W", values);
  Matrix imaginary_parts(values.rows(), 1);
  for (int64_t i = 0; i < values.rows(); ++i) {
    if (values[i].imag() == 0) continue;
    imaginary_parts[i] = std::abs(values[i].imag());
    imaginary_parts[i + 1] = -imaginary_parts[i];
    ++i;
  }
  for (Scalar& value : values.values()) value.imag(0);
  in.put("WR", values);
  in.put("WI", imaginary_parts);
}

void check_chosen_vectors(const Arguments& call, Judge& judge, const Eigenproblem& problem, const Eigenvalues& values) {
  judge.require(judge.integer("nev") == values.count(), "nev: got {}, expected {}", judge.integer("nev"),
                values.count());
  for (const Side side : {Side::right, Side::left}) {
    if (call["side"] == (side == Side::left ? 'R' : 'L')) continue;
    std::optional<LinearMap> basis;
    if (call.has("howmny") && call["howmny"] == 'B') basis = judge.input(name_of_vectors(side));
    const Matrix vectors = read_eigenvectors(judge, side, values, Normalised::largest_element);
    check_eigenvectors(judge, problem, side, values, vectors, basis);
  }
}

void check_schur_eigenvectors(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const Eigenproblem form = given_problem(judge, form_names(judge));
  const Matrix select = call["howmny"] == 'S' ? judge.input("select") : Matrix(form.order(), 1, 1);
  check_chosen_vectors(call, judge, form, block_eigenvalues(form).at(chosen_rows(diagonal_blocks(form.a), select)));
}

void check_inverse_iteration(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const int64_t n = call["N"];
  Eigenvalues values{judge.input(first_of(judge, {"W", "WR"})), Matrix(n, 1, 1)};
  if (!call.is_complex()) values = paired_eigenvalues(values.alpha, judge.input("WI"), std::nullopt);
  Blocks blocks;
  for (int64_t i = 0; i < n; ++i) {
    if (call.is_complex() || values.alpha[i].imag() >= 0) blocks.emplace_back();
    blocks.back().push_back(i);
  }
  // The iteration stops at a growth that allows a residual √n times as large as usual.
  Eigenproblem problem(judge, judge.input("H"));
  problem.a_scale *= std::sqrt(static_cast<long double>(n));
  check_chosen_vectors(call, judge, problem, values.at(chosen_rows(blocks, judge.input("select"))));
}

// In a form that is real or generalised, two blocks may be too close to be exchanged.
bool may_refuse_exchange(const Judge& judge, const Eigenproblem& form, const Eigenvalues& values) {
  if (judge.type().is_complex() && !form.b) return false;
  for (int64_t i = 0; i < values.count(); ++i) {
    const Direction value = form.direction(values, i);
    for (int64_t k = 0; k < i; ++k) {
      if (chordal_distance(value, form.direction(values, k)) < distinct_distance(judge, form.order())) return true;
    }
  }
  return false;
}

// The equivalence shows that the eigenvalues are accurate, so it remains to see which is where. Returns whether the
// call did all that it was asked.
bool check_reordered(const Arguments& call, Judge& judge, const Eigenproblem& given,
                     const std::vector<int64_t>& places) {
  const Eigenvalues expected = block_eigenvalues(given).at(places);
  const bool is_refused = judge.integer("info") == 1 && may_refuse_exchange(judge, given, expected);
  if (!is_refused) judge.require_info(0);
  const auto updated_if = [&](const char* name, const char* flag) {
    return read_basis(judge, name, call[flag] != 0 ? 'V' : 'N');
  };
  const auto left = given.b ? updated_if("Q", "wantq") : read_basis(judge, "Q", call["compq"]);
  const auto right = given.b ? updated_if("Z", "wantz") : left;
  const Eigenproblem form = check_schur_form(judge, form_names(judge), left, right);
  if (judge.has("nev")) check_block_eigenvalues(judge, form, read_eigenvalues(judge));
  if (is_refused) return false;
  const Eigenvalues values = block_eigenvalues(form);
  for (int64_t i = 0; i < values.count(); ++i) {
    judge.require(chordal_distance(given.direction(values, i), given.direction(expected, i)) <
                      distinct_distance(judge, form.order()),
                  "the eigenvalue of row {} should now be in row {}, and is not", places[i], i);
  }
  return true;
}

void check_moved_eigenvalue(const Arguments& call, Judge& judge) {
  const Eigenproblem given = given_problem(judge, form_names(judge));
  Blocks blocks = diagonal_blocks(given.a);
  const auto block_at = [&](int64_t row) {
    return std::ranges::find_if(blocks, [&](const auto& rows) { return rows.back() >= row - 1; });
  };
  const auto from = block_at(call["ifst"]);
  const auto to = block_at(call["ilst"]);
  const int64_t first_row = from->front();
  from < to ? std::rotate(from, from + 1, to + 1) : std::rotate(to, from, from + 1);
  const auto places = chosen_rows(blocks, Matrix(given.order(), 1, 1));
  if (!check_reordered(call, judge, given, places) || call.is_complex()) return;
  const int64_t last_row = std::ranges::find(places, first_row) - places.begin();
  judge.require(judge.integer("from") == first_row + 1, "ifst: got {}, expected {}", judge.integer("from"),
                first_row + 1);
  judge.require(judge.integer("to") == last_row + 1, "ilst: got {}, expected {}", judge.integer("to"), last_row + 1);
}

void check_chosen_eigenvalues_first(const Arguments& call, Judge& judge) {
  const Eigenproblem given = given_problem(judge, form_names(judge));
  const Blocks blocks = diagonal_blocks(given.a);
  auto places = chosen_rows(blocks, judge.input("select"));
  judge.require(judge.integer("nev") == std::ssize(places), "nev: got {}, expected {}", judge.integer("nev"),
                places.size());
  std::ranges::copy(chosen_rows(blocks, judge.input("select"), false), std::back_inserter(places));
  check_reordered(call, judge, given, places);
  for (const auto* name : {"s", "sep", "pl", "pr", "dif"}) {
    if (judge.has(name)) require_not_negative(judge, name, judge.partial_output(name).rows());
  }
}

const Attached<Maker> schur_makers{
    {"coin_flips", random_selection}, {"schur_form", any_schur_form}, {"starting_vectors", starting_vectors}};
const Attached<InputSet> schur_inputs{{"schur_pencil", put_schur_pencil},
                                      {"solved_schur_form", put_solved_schur_form},
                                      {"hessenberg_eigenvalues", put_hessenberg_eigenvalues}};
const Attached<Residual> schur_checks{
    {"schur_eigenvectors", check_schur_eigenvectors, general_eigen_threshold},
    {"inverse_iteration", check_inverse_iteration, general_eigen_threshold},
    {"moved_eigenvalue", check_moved_eigenvalue, general_eigen_threshold},
    {"chosen_eigenvalues_first", check_chosen_eigenvalues_first, general_eigen_threshold}};

}  // namespace
}  // namespace ksweep::lapack::spectra

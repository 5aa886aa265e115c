// The eigenproblems of Hermitian matrices and definite pencils, in every storage.
#include "families/lapack/spectra/hermitian.hpp"

#include <algorithm>
#include <cmath>

#include "families/lapack/inputs/arrowhead.hpp"
#include "families/lapack/inputs/condensed.hpp"
#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/routines/cholesky.hpp"
#include "families/lapack/spectra/equivalence.hpp"
#include "families/lapack/spectra/operands.hpp"
#include "families/lapack/spectra/selection.hpp"

namespace ksweep::lapack::spectra {
namespace {

// With the other's elements outside the `uplo` triangle.
Matrix with_other_triangle(const Arguments& call, const Matrix& matrix, const Matrix& other) {
  return call.is_upper() ? matrix.with_lower(other, 1) : other.with_lower(matrix, 0);
}

Matrix known_band(Inputs& in, const Wanted& wanted) {
  return hermitian_band_matrix(in, wanted.rows, wanted.numbers[0]);
}

Matrix sorted_values(Inputs& in, const Wanted& wanted) {
  Matrix values = in.magnitudes(wanted.rows);
  values.scale(in.scale());
  std::ranges::sort(values.values(), {}, [](Scalar value) { return value.real(); });
  return in.rng().one_in(2) ? values.flipped() : values;
}

// sygvd's vectors fill all of A, so its other triangle exists, but must not be read.
void put_definite_pencil(const Arguments& call, Inputs& in) {
  const auto [a, b] = pencil(in, call["N"], call["itype"] != 1);
  in.put(name_of_a(in), with_other_triangle(call, a, Matrix(MatrixView(a.rows(), a.rows(), not_a_number()))));
  in.put(name_of_b(in), b);
}

void put_definite_band_pencil(const Arguments& call, Inputs& in) {
  const auto [a, b] = hermitian_band_pencil(in, call["N"], call["KA"], call["KB"]);
  in.put("AB", a);
  in.put("BB", b);
}

// Some routines have room in E for one more element, which they must not read.
void put_scaled_diagonals(Inputs& in, Diagonals diagonals, double scale) {
  diagonals.scale(scale);
  Matrix beside(diagonals.beside.rows() + 1, 1, not_a_number());
  beside.set_block(0, 0, diagonals.beside);
  in.put("D", diagonals.main);
  in.put("E", beside);
}

void put_eigen_diagonals(const Arguments& call, Inputs& in) {
  put_scaled_diagonals(in, eigen_diagonals(in, call["N"]), in.scale());
}

void put_moderate_diagonals(const Arguments& call, Inputs& in) {
  put_scaled_diagonals(in, eigen_diagonals(in, call["N"]), in.root_scale());
}

// Scaled to a unit diagonal, it is diagonally dominant.
void put_definite_diagonals(const Arguments& call, Inputs& in) {
  const int64_t n = call["N"];
  const auto starts = in.block_starts(n);
  Diagonals made{in.magnitudes(n), Matrix(std::max<int64_t>(0, n - 1), 1)};
  for (int64_t i = 0; i + 1 < n; ++i) {
    if (starts[i] != starts[i + 1]) continue;
    made.beside[i] = in.between(-0.49, 0.49) * std::sqrt(made.main[i].real()) * std::sqrt(made.main[i + 1].real());
  }
  if (in.is(MatrixKind::indefinite) && n > 0) made.main[in.facts.bad_column.emplace(in.rng().between(0, n - 1))] *= -1;
  put_scaled_diagonals(in, made, in.root_scale());
}

Matrix hermitian_input(const Arguments& call, const Judge& judge) {
  const Matrix stored = judge.input(name_of_a(judge));
  return with_other_triangle(call, stored, stored.adjoint());
}

Diagonals diagonals_input(const Judge& judge) {
  const Matrix main = judge.input("D");
  return {main, judge.input("E").corner(std::max<int64_t>(0, main.rows() - 1), 1)};
}

// Checks the values, and gives them with their vectors if these must be accurate.
std::optional<RealEigenpairs> check_real_eigenvalues(const Arguments& call, Judge& judge, const TrueValues& truth) {
  const int64_t n = call["N"];
  const Selection wanted = selection_of(call, n);
  const bool has_vectors = call.has("evect") && call["evect"] == 'V';
  // Inverse iteration needs eigenvalues that are right to roundoff, which those below this size are not. It works on
  // each block of a matrix that splits, so LAPACK documents that it may not converge even if only some are that small.
  const long double least = has_vectors ? wanted.tolerance / judge.type().unit_roundoff() : 0;
  const bool is_rough = least > truth.matrix.norm();
  const bool gave_up =
      judge.integer("info") > 0 && least > 0 && truth.matrix.count_below(least) > truth.matrix.count_below(-least);
  if (is_rough || gave_up) judge.leave_unchecked();
  if (gave_up) return std::nullopt;
  judge.require_info(0);
  const int64_t count = judge.has("nev") ? found_count(judge, "nev", n) : n;
  const auto name = first_of(judge, {"W", "D"});
  const Matrix values = judge.output_rows(name, count);
  judge.sorted(name, values, Judge::Order::ascending);
  check_found_values(judge, name, truth, wanted, values);
  if (!has_vectors || is_rough) return std::nullopt;
  for (int64_t i = 0; i < count && judge.has("ifail"); ++i)
    judge.require(judge.partial_output("ifail")[i] == 0.0, "ifail({}) is not 0, and info is", i);
  return RealEigenpairs{values, judge.partial_output(first_of(judge, {"Z", "A"})).corner(n, count)};
}

int64_t orthogonality_length(const Judge& judge, int64_t order) {
  return judge.has("nev") ? std::max(order, least_iterated_length) : order;
}

// stemr's method computes two vectors apart once their eigenvalues have a relative gap of 1/1000, or 3/1000 in single
// precision. They are then orthogonal only to n u / gap. This gives that as a length for a ratio. It stops growing at a
// small order, since rounding errors do not add up as the bound assumes.
int64_t length_for_least_gap(const Judge& judge, int64_t order) {
  constexpr int64_t largest_order = 16;
  const long double gap = judge.type().real().bytes() == sizeof(float) ? 3e-3 : 1e-3;
  return std::llround(std::min(order, largest_order) * judge.type().unit_roundoff() / gap / judge.limit(1, 1));
}

void check_orthonormal_vectors(Judge& judge, const LinearMap& a, const RealEigenpairs& found) {
  const LinearMap z = found.vectors;
  const int64_t n = z.rows();
  const int64_t length =
      std::max(orthogonality_length(judge, n), judge.has("isuppz") ? length_for_least_gap(judge, n) : 0);
  judge.small("I - Z^H Z", identity(z.columns()) - adjoint(z) * z, length, 1);
  judge.small("A Z - Z W", a * z - z * diagonal(found.values), n, judge.scale(a) * norm(found.vectors));
}

// syevr and stevr have isuppz from stemr. They call that only for all the vectors of more than one element, and take
// another method if it gives up. Some of isuppz then keeps its poison, which lies far beyond any row.
bool has_supports(const Arguments& call, const Judge& judge) {
  if (call.routine() == "stemr" || call.routine() == "stegr") return true;
  if (call.routine() != "syevr" && call.routine() != "stevr") return false;
  const bool has_all = call["erange"] == 'A' || (call["erange"] == 'I' && call["iu"] - call["il"] == call["N"] - 1);
  const auto is_written = [](int64_t row) { return std::abs(row) <= int64_t{1} << 24; };
  return call["N"] > 1 && has_all && std::ranges::all_of(judge.integers("isuppz"), is_written);
}

void check_hermitian_eigenproblem(const Arguments& call, Judge& judge) {
  const auto found = check_real_eigenvalues(call, judge, known_values(judge));
  if (!found) return;
  check_orthonormal_vectors(judge, hermitian_input(call, judge), *found);
  // They are those of the tridiagonal matrix's vectors, so all that is known is that they name rows.
  const auto ends = has_supports(call, judge) ? judge.integers("isuppz") : std::vector<int64_t>{};
  for (size_t i = 0; i < ends.size(); i += 2) {
    judge.require(1 <= ends[i] && ends[i] <= ends[i + 1] && ends[i + 1] <= call["N"],
                  "isuppz gives rows {} to {} for column {} of Z", ends[i], ends[i + 1], i / 2);
  }
}

void check_definite_eigenproblem(const Arguments& call, Judge& judge) {
  if (judge.facts().bad_column) return judge.require_info(call["N"] + 1 + *judge.facts().bad_column);
  const auto found = check_real_eigenvalues(call, judge, known_values(judge));
  const auto b = name_of_b(judge);
  if (b != "BB") check_cholesky_factor(judge, b);  // a band has the split factor
  if (found)
    check_definite_vectors(judge, {hermitian_input(call, judge), judge.input(b)}, b == "BB" ? 1 : call["itype"],
                           *found);
}

void check_supports(const Judge& judge, const Matrix& vectors) {
  const auto ends = judge.integers("isuppz");
  for (int64_t j = 0; j < vectors.columns(); ++j) {
    const int64_t first = ends[2 * j];
    const int64_t last = ends[2 * j + 1];
    bool holds = 1 <= first && first <= last && last <= vectors.rows();
    for (int64_t i = 1; i <= vectors.rows(); ++i)
      holds = holds && (vectors(i - 1, j) == 0.0 || (first <= i && i <= last));
    judge.require(holds, "isuppz says that column {} of Z is 0 but for rows {} to {}, and it is not", j, first, last);
  }
}

void check_tridiagonal_eigenproblem(const Arguments& call, Judge& judge) {
  const Diagonals t = diagonals_input(judge);
  const Tridiagonal matrix(t.main, t.beside);
  const auto found = check_real_eigenvalues(call, judge, {matrix, judge.value_limit(matrix)});
  if (!found) return;
  check_orthonormal_vectors(judge, bands(t.beside, t.main, t.beside), *found);
  if (has_supports(call, judge)) check_supports(judge, found->vectors);
}

void check_definite_tridiagonal_eigenproblem(const Arguments& call, Judge& judge) {
  if (!judge.succeeded()) return;
  const Diagonals t = diagonals_input(judge);
  const Tridiagonal matrix(t.main, t.beside);
  const Matrix values = judge.output("D");
  judge.sorted("D", values, Judge::Order::descending);
  check_found_values(judge, "D", {matrix, judge.value_limit(matrix)}, {0, matrix.order()}, values);
  const auto z = read_basis(judge, "Z", call["evect"]);
  if (!z) return;
  const LinearMap a = z->before * bands(t.beside, t.main, t.beside) * adjoint(z->before);
  judge.small("T - Z D Z^H", a - z->after * diagonal(values) * adjoint(z->after), matrix.order(), judge.scale(a));
}

const Attached<Maker> hermitian_makers{{"known_band", known_band}, {"sorted_values", sorted_values}};
const Attached<InputSet> hermitian_inputs{{"definite_pencil", put_definite_pencil},
                                          {"definite_band_pencil", put_definite_band_pencil},
                                          {"eigen_diagonals", put_eigen_diagonals},
                                          {"moderate_diagonals", put_moderate_diagonals},
                                          {"definite_diagonals", put_definite_diagonals}};
const Attached<Residual> hermitian_checks{
    {"hermitian_eigenproblem", check_hermitian_eigenproblem, symmetric_threshold},
    {"definite_eigenproblem", check_definite_eigenproblem, general_eigen_threshold},
    {"tridiagonal_eigenproblem", check_tridiagonal_eigenproblem, symmetric_threshold},
    {"definite_tridiagonal_eigenproblem", check_definite_tridiagonal_eigenproblem, symmetric_threshold}};

}  // namespace

void check_definite_vectors(Judge& judge, const Pencil& pencil, int64_t type, const RealEigenpairs& found) {
  const int64_t n = pencil.a.rows();
  const LinearMap a = pencil.a;
  const LinearMap b = pencil.b;
  const LinearMap z = found.vectors;
  const LinearMap scaled = z * diagonal(found.values);
  const long double scale = judge.scale(pencil.a) * norm(found.vectors);
  if (type == 1) judge.small("A Z - B Z D", a * z - b * scaled, n, scale);
  if (type == 2) judge.small("A B Z - Z D", a * b * z - scaled, n, scale);
  if (type == 3) judge.small("B A Z - Z D", b * a * z - scaled, n, scale);
  constexpr long double condition_of_b = 2;
  const int64_t length = orthogonality_length(judge, n);
  const LinearMap unit = identity(z.columns());
  if (type != 3) return judge.small("I - Z^H B Z", unit - adjoint(z) * b * z, length, condition_of_b);
  if (z.columns() == n) return judge.small("B - Z Z^H", b - z * adjoint(z), length, condition_of_b);
  const LinearMap reduced = inverse_of_lower(judge.output(name_of_b(judge))) * z;
  judge.small("I - Z^H B^-1 Z", unit - adjoint(reduced) * reduced, length, condition_of_b);
}

}  // namespace ksweep::lapack::spectra

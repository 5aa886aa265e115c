// The reductions of band matrices and of pencils.
#include "families/lapack/inputs/condensed.hpp"
#include "families/lapack/spectra/equivalence.hpp"
#include "families/lapack/spectra/operands.hpp"
#include "families/lapack/spectra/selection.hpp"

namespace ksweep::lapack::spectra {
namespace {

void check_band_reduction(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const int64_t n = call["N"];
  const Matrix main = judge.output("D");
  const Matrix beside = judge.output("E");
  const Tridiagonal t(main, beside);
  const TrueValues known = known_values(judge);
  check_found_values(judge, "the eigenvalue of A that T must have", {t, known.limit}, {0, n}, judge.facts().spectrum);
  const auto q = read_basis(judge, "Q", call["vect"] == 'V' ? 'I' : call["vect"]);
  if (!q) return;
  const LinearMap a = q->before * judge.input("AB") * adjoint(q->before);
  judge.small("A - Q T Q^H", a - q->after * bands(beside, main, beside) * adjoint(q->after), n, judge.scale(a));
}

void check_band_bidiagonal_reduction(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const Matrix a = judge.input("AB");
  Matrix b(a.rows(), a.columns());
  const Matrix beside = judge.output("E");
  b.set_band(0, judge.output("D"));
  for (int64_t i = 0; i < beside.rows(); ++i) b(i, i + 1) = beside[i];
  const auto q = formed_basis_if(judge, "Q", call["vect"] == 'Q' || call["vect"] == 'B');
  std::optional<Basis> p;
  if (call["vect"] == 'P' || call["vect"] == 'B') p = formed_basis(judge, "P", judge.output("PT").adjoint());
  check_equivalent(judge, q, {{"A", a, b}}, p);
  if (call["nc"] > 0) {
    const Basis unchanged{"I", identity(call["nc"]), identity(call["nc"])};
    check_equivalent(judge, q, {{"C", judge.input("C"), judge.output("C")}}, unchanged);
  }
  if (!q && !p) judge.leave_unchecked();
}

void put_half_triangular_pencil(const Arguments& call, Inputs& in) {
  const Pencil made = triangular_pencil(in, partly_triangular_matrix(in, call["N"], active_part(call)));
  in.put("A", made.a);
  in.put("B", made.b);
}

void check_pencil_reduction(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const Matrix h = judge.output("A");
  const Matrix t = judge.output("B");
  require_zeros_below(judge, "A", h, 1);
  require_zeros_below(judge, "B", t, 0);
  const auto q = read_basis(judge, "Q", call["compq"]);
  const auto z = read_basis(judge, "Z", call["compz"]);
  check_equivalent(judge, q, {{"A", judge.input("A"), h}, {"B", judge.input("B"), t}}, z);
  if (!q && !z) judge.leave_unchecked();
}

Matrix mild_factor(Inputs& in, const Wanted& wanted) {
  const Matrix lower = mild_triangle(in, wanted.rows, wanted.numbers[0]);
  return wanted.call.is_upper() ? lower.adjoint() : lower;
}

void check_standard_form(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const Matrix a = judge.input(name_of_a(judge));
  const LinearMap c = judge.output(name_of_a(judge));
  const LinearMap factor = judge.input(name_of_b(judge));
  const LinearMap l = call.is_upper() ? adjoint(factor) : factor;
  if (call["itype"] == 1) return judge.small("A - L C L^H", a - l * c * adjoint(l), a.rows(), judge.scale(a));
  judge.small("C - L^H A L", c - adjoint(l) * a * l, a.rows(), judge.scale(a));
}

const Attached<Maker> factor_makers{{"mild_factor", mild_factor}};
const Attached<InputSet> pencil_reduction_inputs{{"half_triangular_pencil", put_half_triangular_pencil}};
const Attached<Residual> other_reduction_checks{
    {"band_reduction", check_band_reduction, general_eigen_threshold},
    {"band_bidiagonal_reduction", check_band_bidiagonal_reduction, general_eigen_threshold},
    {"pencil_reduction", check_pencil_reduction, general_eigen_threshold},
    {"standard_form", check_standard_form, general_eigen_threshold}};

}  // namespace
}  // namespace ksweep::lapack::spectra

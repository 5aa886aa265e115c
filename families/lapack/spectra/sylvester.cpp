// Sylvester's equation for two Schur forms, and the coupled equations for two pencils.
#include <algorithm>

#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/spectra/operands.hpp"
#include "families/lapack/spectra/schur_form.hpp"

namespace ksweep::lapack::spectra {
namespace {

// For most kinds the eigenvalues of A are moved away from those of ±B, so that no element of the solution is so large
// that it hides errors in the others. For the kind `tiny` the solution would overflow, and must be scaled.
void put_sylvester_equation(const Arguments& call, Inputs& in) {
  using enum MatrixKind;
  const int64_t m = call["M"];
  const int64_t n = call["N"];
  const bool is_coupled = in.has("F");
  Matrix a = schur_form(in, m);
  const Matrix b = schur_form(in, n);
  const bool is_separated = is_coupled || in.is_any({well_conditioned, diagonal, block_diagonal, real, huge, tiny});
  for (int64_t i = 0; i < m && is_separated; ++i) a(i, i) += 4 * in.root_scale();
  const auto right_side = [&] {
    Matrix c = in.is_any({huge, tiny}) ? random_matrix(in.of_kind(well_conditioned), m, n) : random_matrix(in, m, n);
    c.scale(in.is(tiny) ? 1 / in.scale() : in.root_scale());
    return c;
  };
  in.put("C", right_side());
  const Pencil first = is_coupled ? triangular_pencil(in, a) : Pencil{a, {}};
  const Pencil second = is_coupled ? triangular_pencil(in, b) : Pencil{b, {}};
  in.put("A", first.a);
  in.put("B", second.a);
  if (!is_coupled) return;
  in.put("D", first.b);
  in.put("E", second.b);
  in.put("F", right_side());
}

LinearMap times_scale(const Judge& judge, std::string_view name) {
  const Matrix matrix = judge.input(name);
  return matrix * diagonal(Matrix(matrix.columns(), 1, judge.output("scale")[0]));
}

void require_scale(const Judge& judge, bool may_be_zero) {
  const double scale = judge.output("scale")[0].real();
  judge.require((scale > 0 || (may_be_zero && scale == 0)) && scale <= 1, "scale: got {}, expected above 0 and up to 1",
                scale);
}

bool has_close_eigenvalues(const Arguments& call, const Judge& judge, const Eigenproblem& a, const Eigenproblem& b) {
  const Matrix of_a = block_eigenvalues(a).alpha;
  Matrix of_b = block_eigenvalues(b).alpha;
  if (call["transA"] != call["transB"]) of_b = of_b.adjoint();
  of_b.scale(static_cast<double>(call["isgn"]));
  const long double reach = distinct_distance(judge, std::max(a.order(), b.order())) * (a.a_scale + b.a_scale);
  return std::ranges::any_of(of_a.values(), [&](Scalar first) {
    return std::ranges::any_of(of_b.values(), [&](Scalar second) { return magnitude(first + second) <= reach; });
  });
}

void check_sylvester_solution(const Arguments& call, Judge& judge) {
  const Eigenproblem a(judge, judge.input("A"));
  const Eigenproblem b(judge, judge.input("B"));
  const bool is_close = has_close_eigenvalues(call, judge, a, b);
  if (!is_close || judge.integer("info") != 1) judge.require_info(0);
  require_scale(judge, is_close);
  const auto op = [&](const Matrix& matrix, const char* flag) { return call[flag] == 'N' ? matrix : matrix.adjoint(); };
  const Matrix left = op(a.a, "transA");
  Matrix right = op(b.a, "transB");
  right.scale(static_cast<double>(call["isgn"]));
  const Matrix solution = judge.output("C");
  const LinearMap x = solution;
  // A divisor that is too small is replaced by M N times the smallest normal number, over the roundoff.
  const long double roundoff = judge.type().unit_roundoff();
  const long double floor = static_cast<long double>(call["M"] * call["N"]) * judge.type().smallest_normal() / roundoff;
  judge.small("op(A) X + isgn X op(B) - scale C", left * x + x * right - times_scale(judge, "C"),
              std::max(a.order(), b.order()), (norm(left) + norm(right) + floor / roundoff) * judge.scale(solution));
}

void check_coupled_sylvester_solution(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const bool is_plain = call["trans"] == 'N';
  if (is_plain && call["ijob"] > 0) require_not_negative(judge, "dif", 1);
  if (is_plain && call["ijob"] > 2) return judge.leave_unchecked();
  require_scale(judge, false);
  const LinearMap a = judge.input("A");
  const LinearMap b = judge.input("B");
  const LinearMap d = judge.input("D");
  const LinearMap e = judge.input("E");
  const LinearMap r = judge.output("C");
  const LinearMap l = judge.output("F");
  const int64_t length = std::max(call["M"], call["N"]);
  const long double scale = (norm(a) + norm(b) + norm(d) + norm(e)) * (judge.scale(r) + judge.scale(l));
  if (is_plain) {
    judge.small("A R - L B - scale C", a * r - l * b - times_scale(judge, "C"), length, scale);
    judge.small("D R - L E - scale F", d * r - l * e - times_scale(judge, "F"), length, scale);
  } else {
    judge.small("A^H R + D^H L - scale C", adjoint(a) * r + adjoint(d) * l - times_scale(judge, "C"), length, scale);
    judge.small("R B^H + L E^H + scale F", r * adjoint(b) + l * adjoint(e) + times_scale(judge, "F"), length, scale);
  }
}

const Attached<InputSet> sylvester_inputs{{"sylvester_equation", put_sylvester_equation}};
const Attached<Residual> sylvester_checks{
    {"sylvester_solution", check_sylvester_solution, general_eigen_threshold},
    {"coupled_sylvester_solution", check_coupled_sylvester_solution, general_eigen_threshold}};

}  // namespace
}  // namespace ksweep::lapack::spectra

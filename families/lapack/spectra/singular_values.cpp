// The singular value decompositions that may give only some of the values or vectors.
#include <algorithm>
#include <cmath>

#include "families/lapack/inputs/condensed.hpp"
#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/spectra/operands.hpp"
#include "families/lapack/spectra/selection.hpp"

namespace ksweep::lapack::spectra {
namespace {

// The vectors are columns, and there may be more or fewer of them than of values.
struct SingularTriplets {
  Matrix values;
  std::optional<Matrix> u{};
  std::optional<Matrix> v{};
};

void check_singular_vectors(Judge& judge, const LinearMap& a, const SingularTriplets& found) {
  const int64_t length = std::max(a.rows(), a.columns());
  int64_t count = found.values.rows();
  for (const auto* vectors : {&found.u, &found.v}) {
    if (!*vectors) continue;
    const LinearMap q = **vectors;
    judge.small(vectors == &found.u ? "I - U^H U" : "I - V^H V", identity(q.columns()) - adjoint(q) * q,
                judge.has("nsv") ? std::max(q.rows(), least_iterated_length) : q.rows(), 1);
    count = std::min(count, q.columns());
  }
  const LinearMap s = diagonal(found.values.corner(count, 1));
  const long double scale = std::max(judge.scale(a), judge.scale(adjoint(a)));
  const Matrix u = found.u ? found.u->corner(a.rows(), count) : Matrix();
  const Matrix v = found.v ? found.v->corner(a.columns(), count) : Matrix();
  if (found.u && found.v) {
    judge.small("A V - U S", a * v - u * s, length, scale * norm(v));
    judge.small("A^H U - V S", adjoint(a) * u - v * s, length, scale * norm(u));
  } else if (found.u) {
    judge.small("A A^H U - U S^2", a * adjoint(a) * u - u * s * s, length, 2 * scale * scale * norm(u));
  } else if (found.v) {
    judge.small("A^H A V - V S^2", adjoint(a) * a * v - v * s * s, length, 2 * scale * scale * norm(v));
  }
}

Matrix checked_values(const Arguments& call, Judge& judge, std::string_view name, const TrueValues& truth) {
  judge.require_info(0);
  const int64_t all = truth.matrix.order() - truth.unused;
  Matrix values = judge.output_rows(name, judge.has("nsv") ? found_count(judge, "nsv", all) : all);
  judge.sorted(name, values, Judge::Order::descending);
  check_found_values(judge, name, truth, selection_of(call, all, Judge::Order::descending), values);
  return values;
}

void check_chosen_singular_values(const Arguments& call, Judge& judge) {
  SingularTriplets found{checked_values(call, judge, "S", known_values(judge))};
  const int64_t count = found.values.rows();
  if (count == 0) return;
  const bool is_chosen = judge.has("nsv");
  if (call["left_svect"] != 'N')
    found.u = is_chosen ? judge.partial_output("U").corner(call["M"], count) : judge.output("U");
  if (call["right_svect"] != 'N') found.v = (is_chosen ? judge.output_rows("V", count) : judge.output("V")).adjoint();
  check_singular_vectors(judge, judge.input("A"), found);
}

void check_bidiagonal_values(const Arguments& call, Judge& judge) {
  const int64_t n = call["N"];
  const Matrix main = judge.input("D");
  const Matrix beside = judge.input("E").corner(std::max<int64_t>(0, n - 1), 1);
  const auto doubled = Tridiagonal::of_bidiagonal(main, beside);
  SingularTriplets found{
      checked_values(call, judge, first_of(judge, {"S", "D"}), {doubled, judge.value_limit(doubled), n})};
  const int64_t count = found.values.rows();
  if (count == 0) return;
  if (call.has("svect") && call["svect"] == 'V') {
    const Matrix both = judge.partial_output("Z");
    found.u = both.corner(n, count);
    found.v = both.block(n, 0, n, count);
  } else if (call.has("compq") && call["compq"] == 'I') {
    found.u = judge.output("U");
    found.v = judge.output("V").adjoint();
  } else if (call.has("compq") && call["compq"] == 'P') {
    judge.leave_unchecked();
  }
  check_singular_vectors(judge, call.is_upper() ? bands({}, main, beside) : bands(beside, main, {}), found);
}

Matrix jacobi_matrix(Inputs& in, const Wanted& wanted) {
  const Matrix matrix = general_matrix(in, wanted.rows, wanted.columns);
  if (wanted.call["joba"] == 'L') return triangular_form(matrix.adjoint()).adjoint();
  return wanted.call["joba"] == 'U' ? triangular_form(matrix) : matrix;
}

// Jacobi's routines return S in a form that cannot overflow, and leave its factor in the real workspace.
Matrix jacobi_statistics(const Judge& judge) { return judge.partial_output(first_of(judge, {"rwork", "work"})); }

Matrix checked_scaled_values(Judge& judge, long double factor) {
  Matrix values = judge.output("S");
  for (Scalar& value : values.values()) value = static_cast<double>(factor * value.real());
  judge.known_spectrum("S", values, Judge::Order::descending);
  return values;
}

void check_jacobi_svd(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const int64_t n = call["N"];
  if (n == 0) return;
  const Matrix statistics = jacobi_statistics(judge);
  SingularTriplets found{checked_scaled_values(judge, statistics[0].real())};
  // Values that underflow get no left vector.
  const int64_t rank = std::ranges::count_if(
      found.values.values(), [&](Scalar value) { return value.real() > 2 * judge.type().smallest_normal(); });
  if (call["jobu"] != 'N') found.u = judge.partial_output("A").corner(call["M"], rank);
  if (call["jobv"] == 'V') found.v = judge.output("V");
  if (call["jobv"] == 'A') found.v = explicit_product(judge.input("V").adjoint(), judge.output("V"));
  check_singular_vectors(judge, judge.input("A"), found);
}

void check_preconditioned_jacobi_svd(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  if (call["N"] == 0) return;
  const Matrix statistics = jacobi_statistics(judge);
  SingularTriplets found{
      checked_scaled_values(judge, static_cast<long double>(statistics[0].real()) / statistics[1].real())};
  if (call["has_u"] != 0) found.u = judge.output("U");
  if (call["has_v"] != 0) found.v = judge.output("V");
  check_singular_vectors(judge, judge.input("A"), found);
}

void check_pivoted_svd(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const int64_t n = call["N"];
  if (n == 0) return;
  // At this level of accuracy it also cuts off a triangular factor that underflows.
  const long double largest = largest_magnitude(judge.facts().spectrum);
  if (call["joba"] == 'M' && judge.integer("rank") < n && largest > 0 && largest < judge.type().smallest_normal())
    return judge.leave_unchecked();
  SingularTriplets found{checked_scaled_values(judge, 1)};
  const int64_t rank = found_count(judge, "rank", n);
  judge.require(rank == n || found.values[rank] == 0.0, "rank is {0}, and S({0}) is not 0", rank);
  if (call["jobu"] != 'N')
    found.u = call["jobu"] == 'R' ? judge.partial_output("U").corner(call["M"], rank) : judge.output("U");
  if (call["jobv"] != 'N') found.v = judge.output_rows("V", call["jobv"] == 'R' ? rank : n).adjoint();
  check_singular_vectors(judge, judge.input("A"), found);
}

// Four digits to the base 4096, of which the last is odd.
Matrix generator_seed(Inputs& in, const Wanted& wanted) {
  Matrix seed(wanted.rows, 1);
  for (Scalar& digit : seed.values()) digit = static_cast<double>(in.rng().below(4096) | 1U);
  return seed;
}

const Attached<Maker> svd_makers{{"jacobi_matrix", jacobi_matrix}, {"generator_seed", generator_seed}};
const Attached<Residual> svd_checks{{"chosen_singular_values", check_chosen_singular_values, svd_threshold},
                                    {"bidiagonal_values", check_bidiagonal_values, svd_threshold},
                                    {"jacobi_svd", check_jacobi_svd, svd_threshold},
                                    {"preconditioned_jacobi_svd", check_preconditioned_jacobi_svd, svd_threshold},
                                    {"pivoted_svd", check_pivoted_svd, svd_threshold}};

}  // namespace
}  // namespace ksweep::lapack::spectra

// Uᴴ A Q = C R and Vᴴ B Q = S R, and the step that first makes A and B triangular.
#include <algorithm>
#include <cmath>
#include <tuple>

#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/inputs/structured.hpp"
#include "families/lapack/spectra/equivalence.hpp"
#include "families/lapack/spectra/operands.hpp"

namespace ksweep::lapack::spectra {
namespace {

// With the tolerances that LAPACK recommends.
void put_pair(Inputs& in, const Matrix& a, const Matrix& b) {
  for (const auto& [name, tolerance, matrix] : {std::tuple("A", "tola", &a), std::tuple("B", "tolb", &b)}) {
    in.put(name, *matrix);
    if (!in.has(tolerance)) continue;
    const long double size = std::max<long double>(norm(*matrix), in.type().smallest_normal());
    const auto length = static_cast<double>(std::max(matrix->rows(), matrix->columns()));
    in.put(tolerance, Matrix(1, 1, static_cast<double>(size * length * 2 * in.type().unit_roundoff())));
  }
}

void put_matrix_pair(const Arguments& call, Inputs& in) {
  const Recipe& own = in;
  const auto made = [&](int64_t rows, bool is_of_kind) {
    Recipe recipe = is_of_kind ? own : in.of_kind(MatrixKind::well_conditioned);
    recipe.facts = {};
    return on_root_scale(recipe, general_matrix(recipe, rows, call["N"]));
  };
  const int64_t ordinary = in.rng().between(0, 3);
  const Matrix a = made(call["M"], ordinary != 0);
  put_pair(in, a, made(call["P"], ordinary != 1));
}

// The first rows of an upper triangle, in the top right corner of zeros. Its diagonal is real, as ggsvp leaves it.
Matrix cornered_triangle(Inputs& in, int64_t rows, int64_t columns, int64_t order) {
  Matrix matrix(rows, columns);
  Matrix triangle = on_root_scale(in, lower_matrix(in, order)).transposed();
  for (int64_t i = 0; i < order; ++i) triangle(i, i) = static_cast<double>(magnitude(triangle(i, i)));
  matrix.set_block(0, columns - order, triangle.corner(std::min(rows, order), order));
  return matrix;
}

void put_triangular_matrix_pair(const Arguments& call, Inputs& in) {
  const Matrix a = cornered_triangle(in, call["M"], call["N"], call["K"] + call["L"]);
  put_pair(in, a, cornered_triangle(in, call["P"], call["N"], call["L"]));
}

// B has the rank l, and A and B together k + l.
std::pair<int64_t, int64_t> ranks(const Arguments& call, const Judge& judge) {
  if (call.has("L")) return {call["K"], call["L"]};
  const int64_t k = judge.integer("k");
  const int64_t l = judge.integer("l");
  require_to_go_on(k >= 0 && k <= call["M"] && l >= 0 && l <= call["P"] && k + l <= call["N"], "k is {} and l {}", k,
                   l);
  return {k, l};
}

void check_pair_equivalent(const Arguments& call, Judge& judge, const Matrix& new_a, const Matrix& new_b) {
  const auto basis = [&](const char* name, const char* flag) {
    return call.has("L") ? read_basis(judge, name, call[flag]) : formed_basis_if(judge, name, call[flag] != 'N');
  };
  const auto u = basis("U", "jobu");
  const auto v = basis("V", "jobv");
  const auto q = basis("Q", "jobq");
  check_equivalent(judge, u, {{"A", judge.input("A"), new_a}}, q);
  check_equivalent(judge, v, {{"B", judge.input("B"), new_b}}, q);
  if (!q && !(u && v)) judge.leave_unchecked();
}

void check_triangular_pair(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const auto [k, l] = ranks(call, judge);
  const Matrix a = judge.output("A");
  const Matrix b = judge.output("B");
  require_zeros_below(judge, "A", a, k + l - call["N"]);
  require_zeros_below(judge, "B", b, l - call["N"]);
  check_pair_equivalent(call, judge, a, b);
}

// The rows of R that do not fit in A are in B.
void check_generalised_svd(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const int64_t m = call["M"];
  const int64_t n = call["N"];
  const auto [k, l] = ranks(call, judge);
  const Matrix a = judge.output("A");
  const Matrix b = judge.output("B");
  const Matrix cosines = judge.output("alpha");
  const Matrix sines = judge.output("beta");
  Matrix new_a(m, n);
  Matrix new_b(b.rows(), n);
  for (int64_t i = 0; i < n; ++i) {
    judge.require(
        cosines[i].real() >= 0 && sines[i].real() >= 0 && (i >= k || sines[i] == 0.0) && (i < m || cosines[i] == 0.0),
        "alpha({0}) is {1} and beta({0}) {2}", i, cosines[i].real(), sines[i].real());
    judge.small(fmt::format("alpha({0})^2 + beta({0})^2", i),
                std::abs(std::norm(Wide(cosines[i])) + std::norm(Wide(sines[i])) - (i < k + l ? 1 : 0)), 1, 1);
    for (int64_t j = n - k - l + i; j < n; ++j) {
      const Scalar r = i < m ? a(i, j) : b(i - k, j);
      if (i < m) new_a(i, j) = cosines[i] * r;
      if (i >= k) new_b(i - k, j) = sines[i] * r;
    }
  }
  check_pair_equivalent(call, judge, new_a, new_b);
}

const Attached<InputSet> pair_inputs{{"matrix_pair", put_matrix_pair},
                                     {"triangular_matrix_pair", put_triangular_matrix_pair}};
const Attached<Residual> pair_checks{{"triangular_pair", check_triangular_pair, general_eigen_threshold},
                                     {"generalised_svd", check_generalised_svd, general_eigen_threshold}};

}  // namespace
}  // namespace ksweep::lapack::spectra

#include <optional>

#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/job.hpp"
#include "families/lapack/routine.hpp"

namespace ksweep::lapack {
namespace {

enum class Vectors { none, all, some, in_a };

Vectors vectors_of(const Job& job, std::string_view option) {
  if (job.is(option, "none")) return Vectors::none;
  return job.is(option, "all") ? Vectors::all : job.is(option, "some") ? Vectors::some : Vectors::in_a;
}

// The first `count` of the orthonormal columns, once all have been checked.
LinearMap singular_vectors(Judge& judge, std::string_view name, const Matrix& columns, int64_t count) {
  judge.orthonormal_columns(name, columns);
  return columns.corner(columns.rows(), count);
}

void check_svd(Judge& judge, Vectors left, Vectors right) {
  judge.require_info(0);
  const Matrix original = judge.input("A");
  const int64_t m = original.rows();
  const int64_t n = original.columns();
  const int64_t q = original.diagonal_length();
  if (q == 0) return;
  const Matrix values = judge.output("S");
  judge.known_spectrum("S", values, Judge::Order::descending);
  std::optional<LinearMap> u;
  std::optional<LinearMap> v;
  if (left != Vectors::none) {
    const Matrix columns = left == Vectors::in_a ? judge.partial_output("A").corner(m, q) : judge.output("U");
    u = singular_vectors(judge, "U", columns, q);
  }
  if (right != Vectors::none) {
    const Matrix rows = right == Vectors::in_a ? judge.output_rows("A", q) : judge.output("V");
    v = singular_vectors(judge, "V", rows.adjoint(), q);
  }
  const LinearMap a = original;
  const LinearMap s = diagonal(values);
  const int64_t length = std::max(m, n);
  const long double scale = judge.scale(original);
  if (u && v) return judge.small("A - U S V^H", a - *u * s * adjoint(*v), length, scale);
  const long double squared = 2 * scale * judge.scale(adjoint(a));  // an error of A is in both factors
  if (u) judge.small("A A^H - U S^2 U^H", a * adjoint(a) - *u * s * s * adjoint(*u), length, squared);
  if (v) judge.small("A^H A - V S^2 V^H", adjoint(a) * a - *v * s * s * adjoint(*v), length, squared);
}

// V holds Vᴴ.
void decompose(Job& job, Vectors left, Vectors right) {
  const int64_t m = job["M"];
  const int64_t n = job["N"];
  const int64_t q = std::min(m, n);
  const int64_t u_count = left == Vectors::all ? m : left == Vectors::some ? q : 0;
  const int64_t v_count = right == Vectors::all ? n : right == Vectors::some ? q : 0;
  job.matrix("A", m, n, Access::read_write);
  job.reals("S", q, Access::write);
  job.matrix("U", left == Vectors::all || left == Vectors::some ? m : 0, u_count, Access::write);
  job.matrix("V", v_count, n, Access::write);
  job.info();
  const double for_vectors = (left == Vectors::none ? 0 : 8 * volume(m, std::max(q, u_count), q)) +
                             (right == Vectors::none ? 0 : 8 * volume(n, std::max(q, v_count), q));
  job.set_meaning(
      8 * elimination(m, n) + for_vectors, svd_threshold, [=](Inputs& in) { in.put("A", general_matrix(in, m, n)); },
      [=](Judge& judge) { check_svd(judge, left, right); });
}

void gesvd(Job& job) {
  const Vectors left = vectors_of(job, "left_svect");
  const Vectors right = vectors_of(job, "right_svect");
  job.require(left != Vectors::in_a || right != Vectors::in_a, "only one kind of singular vectors may overwrite A");
  decompose(job, left, right);
}

void gesdd(Job& job) {
  const Vectors both = vectors_of(job, "svect");
  if (both != Vectors::in_a) return decompose(job, both, both);
  const bool is_wide = job["M"] < job["N"];
  decompose(job, is_wide ? Vectors::all : both, is_wide ? both : Vectors::all);
}

}  // namespace

std::vector<Routine> svd_routines() {
  constexpr auto matrices = kinds::spectral.with({MatrixKind::widely_graded});
  return {
      {"gesvd", gesvd, matrices, "A = U S V^H", strided},
      {"gesdd", gesdd, matrices, "A = U S V^H, by divide and conquer", strided},
  };
}

}  // namespace ksweep::lapack

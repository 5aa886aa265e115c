#include <algorithm>

#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/job.hpp"
#include "families/lapack/routine.hpp"
#include "families/lapack/systems/factors.hpp"

namespace ksweep::lapack {
namespace {

// Beyond the columns that were factored, A holds what is left to do.
void check_indefinite(Judge& judge, int64_t columns, bool is_upper) {
  const Matrix a = judge.input("A");
  const IndefiniteForm form{.is_upper = is_upper};
  const Factors factors = indefinite_factors(separate(judge.output("A"), judge.integers("ipiv"), form, columns), form);
  // A column of zeros may lie in what is left.
  judge.require_info(check_product(judge, factors, a, columns == a.rows()));
}

Job::Fill declare_indefinite(Job& job) {
  const int64_t n = job["N"];
  job.triangle("A", n, Symmetry::symmetric, Access::read_write);
  job.integers("ipiv", n, Access::write);
  job.info();
  return [=](Inputs& in) { in.put("A", symmetric_matrix(in, n)); };
}

void sytrf(Job& job) {
  const int64_t n = job["N"];
  const bool is_upper = job.is_upper();
  job.set_meaning(elimination(n, n), linear_threshold, declare_indefinite(job),
                  [=](Judge& judge) { check_indefinite(judge, n, is_upper); });
}

void lasyf(Job& job) {
  const int64_t n = job["N"];
  const int64_t most = job["nb"];
  const bool is_upper = job.is_upper();
  job.require(n <= 1 ? most == 1 : most >= 2 && most <= n, "nb must be from 2 to N, or 1 if N is");
  auto fill = declare_indefinite(job);
  job.integers("kb", 1, Access::write);
  job.set_meaning(volume(n, n, most), linear_threshold, std::move(fill), [=](Judge& judge) {
    const int64_t done = judge.integer("kb");
    // LAPACK promises the whole of a small matrix only if nb is at least 2.
    const bool is_whole = most >= std::max<int64_t>(n, 2) || n == 0;
    judge.require(is_whole ? done == n : done == most || done == most - 1, "kb: got {}, with nb = {}", done, most);
    check_indefinite(judge, done, is_upper);
  });
}

}  // namespace

std::vector<Routine> indefinite_routines() {
  using enum MatrixKind;
  // The method multiplies by the inverse of D, so it is not for subnormal matrices.
  constexpr auto symmetric = kinds::invertible.with({zero, low_rank, indefinite, ties});
  return {
      {"sytrf", sytrf, symmetric, "A = L D L^T for a symmetric A", strided},
      {"sytf2", sytrf, symmetric, "A = L D L^T for a symmetric A, unblocked", strided},
      {"lasyf", lasyf, symmetric, "the first columns of A = L D L^T", bounded_sizes},
  };
}

}  // namespace ksweep::lapack

// A = L D Lᵀ with L = P(0) L(0) P(1) L(1) ..., and blocks of order 1 or 2 in D. The upper form is the lower one
// flipped.
#include <algorithm>

#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/job.hpp"
#include "families/lapack/routine.hpp"

namespace ksweep::lapack {
namespace {

struct PivotStep {
  int64_t column;
  int64_t width;
  int64_t exchanged;  // with the block's last row
};

// The steps that cover the first `columns` of the lower form.
std::vector<PivotStep> read_steps(const Judge& judge, int64_t columns, bool is_upper) {
  const auto pivots = judge.integers("ipiv");
  const int64_t n = std::ssize(pivots);
  const auto stored = [&](int64_t index) { return is_upper ? n - 1 - index : index; };
  std::vector<PivotStep> steps;
  for (int64_t k = 0; k < columns; k += steps.back().width) {
    const int64_t pivot = pivots[stored(k)];
    const PivotStep step{k, pivot < 0 ? 2 : 1, stored(std::abs(pivot) - 1)};
    judge.require(step.exchanged >= k + step.width - 1 && step.exchanged < n, "ipiv({}) is out of range: got {}",
                  stored(k), pivot);
    judge.require(pivot > 0 || (k + 1 < columns && pivots[stored(k + 1)] == pivot),
                  "ipiv({}) is {}, but its neighbour is not", stored(k), pivot);
    steps.push_back(step);
  }
  return steps;
}

LinearMap multipliers(const Matrix& factors, const std::vector<PivotStep>& steps) {
  const int64_t n = factors.rows();
  return {n, n, [=](WideVector x, bool is_adjoint) {
            for (size_t done = 0; done < steps.size(); ++done) {
              const auto& [column, width, exchanged] = steps[is_adjoint ? done : steps.size() - 1 - done];
              if (is_adjoint) std::swap(x[column + width - 1], x[exchanged]);
              for (int64_t j = column; j < column + width; ++j) {
                Wide value = x[j];
                for (int64_t i = column + width; i < n; ++i) {
                  if (is_adjoint) {
                    value += Wide(conj(factors(i, j))) * x[i];
                  } else {
                    x[i] += Wide(factors(i, j)) * value;
                  }
                }
                x[j] = value;
              }
              if (!is_adjoint) std::swap(x[column + width - 1], x[exchanged]);
            }
            return x;
          }};
}

// Beyond the columns that were factored, A holds what is left to do.
void check_indefinite(Judge& judge, int64_t columns, bool is_upper) {
  const Matrix a = is_upper ? judge.input("A").flipped() : judge.input("A");
  const Matrix factors = is_upper ? judge.output("A").flipped() : judge.output("A");
  const int64_t n = a.rows();
  const auto steps = read_steps(judge, columns, is_upper);
  Matrix main(n, 1);
  Matrix beside(std::max<int64_t>(0, n - 1), 1);
  std::vector<int64_t> zeros;
  for (const auto& [k, width, exchanged] : steps) {
    for (int64_t i = k; i < k + width; ++i) main[i] = factors(i, i);
    if (width == 2) beside[k] = factors(k + 1, k);
    if (width == 1 && main[k] == 0.0) zeros.push_back(is_upper ? n - k : k + 1);
  }
  const LinearMap rest = padded(factors.block(columns, columns, n - columns, n - columns), n, n, columns);
  const LinearMap l = multipliers(factors, steps);
  judge.small("L D L^T - A", l * (bands(beside, main, beside) + rest) * transpose(l) - a, n, judge.scale(a));
  if (std::ranges::count(zeros, judge.integer("info")) == 0) judge.require_info(zeros.empty() ? 0 : zeros[0]);
  judge.require(!zeros.empty() || !judge.facts().bad_column || columns < n,
                "A has a column of zeros, but D has no zero");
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

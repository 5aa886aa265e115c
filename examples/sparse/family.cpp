// What a sparse matrix times a vector means. Its indices cannot be arbitrary, so it fills them itself, and it states
// its own bound.
//
//   c++ -std=c++20 -O2 -shared -fPIC $(pkg-config --cflags ksweep) family.cpp -o sparse.so
#include <algorithm>
#include <cmath>
#include <ksweep/family.hpp>
#include <limits>
#include <set>

namespace {

using ksweep::family::Problem;

// Scatters nnz elements over the matrix, each place being as likely as any other. ksweep has filled val and x.
void choose_places(const Problem& problem) {
  const int64_t order = problem.integer("N");
  const auto starts = problem.input("ptr");
  const auto columns = problem.input("col");
  // Floyd's sampling, whose time follows nnz and not N * N: a sweep makes N as large as a million.
  std::set<int64_t> places;
  for (int64_t last = order * order - std::ssize(columns); last < order * order; ++last) {
    if (!places.insert(problem.random_below(last + 1)).second) places.insert(last);
  }
  size_t chosen = 0;
  auto place = places.begin();
  for (int64_t i = 0; i <= order; ++i) {
    starts[i] = static_cast<double>(chosen);
    for (; place != places.end() && *place / order == i; ++place)
      columns[chosen++] = static_cast<double>(*place % order);
  }
}

// A sum of n products errs by at most about n roundings of the sum of their magnitudes, in any order, and by n
// underflows. So an empty row must be exactly 0.
void multiply(const Problem& problem) {
  const auto starts = problem.input("ptr");
  const auto columns = problem.input("col");
  const auto values = problem.input("val");
  const auto x = problem.input("x");
  const auto y = problem.output("y");
  const auto bound = problem.bound("y");
  for (size_t i = 0; i < y.size(); ++i) {
    double magnitudes = 0;
    y[i] = 0;
    for (auto k = static_cast<size_t>(starts[i]); k < static_cast<size_t>(starts[i + 1]); ++k) {
      const double term = values[k] * x[static_cast<size_t>(columns[k])];
      y[i] += term;
      magnitudes += std::abs(term);
    }
    const double terms = starts[i + 1] - starts[i];
    bound[i] = (terms + 1) * problem.unit_roundoff() * magnitudes + terms * std::numeric_limits<float>::denorm_min();
  }
}

}  // namespace

const ksweep_family* ksweep_family_entry() {
  static const ksweep::family::Family family(
      "sparse", {{.name = "spmv_csr",
                  .summary = "y = A x, for a square A in compressed sparse rows",
                  .options = {{"N", KSWEEP_ROLE_SIZE, "64", "the order of A", "1:", "1:33,63:65,128"},
                              {"nnz", KSWEEP_ROLE_SIZE, "256", "the elements that A stores"}},
                  .operands = {{"ptr", KSWEEP_TYPE_I32, KSWEEP_READ, "N + 1"},
                               {"col", KSWEEP_TYPE_I32, KSWEEP_READ, "nnz"},
                               {"val", KSWEEP_TYPE_F32, KSWEEP_READ, "nnz"},
                               {"x", KSWEEP_TYPE_F32, KSWEEP_READ, "N"},
                               {"y", KSWEEP_TYPE_F32, KSWEEP_WRITE, "N"}},
                  .reference = multiply,
                  .fill = choose_places,
                  .legal_if = "nnz <= N * N",
                  .operations = "2 * nnz"}});
  return family.abi();
}

#include "families/lapack/spectra/balancing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "families/lapack/spectra/operands.hpp"

namespace ksweep::lapack::spectra {
namespace {

// Inside the active part `stored` has factors, and outside it interchanges.
BalancedSide balanced_side(const Judge& judge, std::string_view name, const Matrix& stored, ActivePart part) {
  const int64_t n = stored.rows();
  BalancedSide side{std::vector<int64_t>(n), std::vector<long double>(n, 1)};
  std::iota(side.sources.begin(), side.sources.end(), 0);
  const auto interchange = [&](int64_t i) {
    const double other = stored[i].real();
    require_to_go_on(other >= 1 && other <= static_cast<double>(n) && other == std::floor(other),
                     "{}({}): got {}, expected a row from 1 to {}", name, i, other, n);
    std::swap(side.sources[i], side.sources[static_cast<size_t>(other) - 1]);
  };
  for (int64_t i = n - 1; i >= part.end; --i) interchange(i);
  for (int64_t i = 0; i < part.begin; ++i) interchange(i);
  for (int64_t i = part.begin; i < part.end; ++i) {
    judge.require(stored[i].real() > 0, "{}({}) is not positive", name, i);
    side.factors[i] = stored[i].real();
  }
  return side;
}

template <class Read>
Balancing balancing_from(const Judge& judge, ActivePart part, Read read) {
  if (!judge.has("scale")) {
    return {part, balanced_side(judge, "lscale", read("lscale"), part),
            balanced_side(judge, "rscale", read("rscale"), part)};
  }
  const BalancedSide columns = balanced_side(judge, "scale", read("scale"), part);
  BalancedSide rows = columns;
  for (long double& factor : rows.factors) factor = 1 / factor;
  return {part, rows, columns};
}

// Elements differ widely in size, so each is judged by its own.
void require_same_elements(Judge& judge, std::string_view name, const Matrix& got, const Matrix& expected) {
  long double worst = 0;
  for (size_t at = 0; at < got.values().size(); ++at) {
    const Wide value = expected.values()[at];
    worst = std::max(worst, magnitude(Wide(got.values()[at]) - value) / judge.scale(magnitude(value), 1));
  }
  judge.small(fmt::format("{}, less the input as it is permuted and scaled", name), worst, 1, 1);
}

Matrix unbalanced(Inputs& in, const Wanted& wanted) { return unbalanced_matrix(in, wanted.rows); }

void put_unbalanced_pencil(const Arguments& call, Inputs& in) {
  const bool is_graded = in.is_any({MatrixKind::graded, MatrixKind::widely_graded});
  const int64_t n = call["N"];
  const Pencil made = is_graded ? triangular_pencil(in, unbalanced_matrix(in, n)) : general_pencil(in, n);
  in.put("A", made.a);
  in.put("B", made.b);
}

Matrix random_balancing(Inputs& in, const Wanted& wanted) {
  const auto [begin, end] = active_part(wanted.call);
  const bool scales = (wanted.call["job"] == 'S' || wanted.call["job"] == 'B') && end - begin > 1;
  Matrix stored(wanted.rows, 1, 1);
  for (int64_t i = 0; i < wanted.rows; ++i) {
    if (i < begin || i >= end) {
      stored[i] = static_cast<double>(i < begin ? in.rng().between(i + 1, end) : in.rng().between(1, i + 1));
    } else if (scales) {
      stored[i] = std::ldexp(1.0, static_cast<int>(in.rng().between(-20, 20)));
    }
  }
  return stored;
}

void check_balanced(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const int64_t n = call["N"];
  const Balancing balancing = read_balancing(judge, n, call["job"]);
  for (const auto* name : {"A", "B"}) {
    if (!judge.has(name)) continue;
    const Matrix balanced = judge.output(name);
    require_same_elements(judge, name, balanced, balancing.of_matrix(judge.input(name)));
    for (int64_t j = 0; j < n; ++j) {
      for (int64_t i = j < balancing.part.begin ? j + 1 : std::max(j + 1, balancing.part.end); i < n; ++i)
        judge.require(balanced(i, j) == 0.0, "{}({},{}) is not 0, and is outside ilo to ihi", name, i, j);
    }
  }
}

void check_unbalanced_vectors(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const Balancing balancing =
      balancing_from(judge, active_part(call), [&](std::string_view name) { return judge.input(name); });
  const Side side = call["side"] == 'L' ? Side::left : Side::right;
  require_same_elements(judge, "V", balancing.of_vectors(side, judge.output("V")), judge.input("V"));
}

const Attached<Maker> balancing_makers{{"unbalanced", unbalanced}, {"balancing", random_balancing}};
const Attached<InputSet> balancing_inputs{{"unbalanced_pencil", put_unbalanced_pencil}};
const Attached<Residual> balancing_checks{{"balanced", check_balanced, general_eigen_threshold},
                                          {"unbalanced_vectors", check_unbalanced_vectors, general_eigen_threshold}};

}  // namespace

long double BalancedSide::spread() const {
  return factors.empty() ? 1 : std::ranges::max(factors) / std::ranges::min(factors);
}

Matrix Balancing::of_matrix(const Matrix& matrix) const {
  Matrix result(matrix.rows(), matrix.columns());
  for (int64_t j = 0; j < matrix.columns(); ++j) {
    for (int64_t i = 0; i < matrix.rows(); ++i)
      result(i, j) = Scalar(Wide(matrix(rows.sources[i], columns.sources[j])) * rows.factors[i] * columns.factors[j]);
  }
  return result;
}

Matrix Balancing::of_vectors(Side side, const Matrix& vectors) const {
  const BalancedSide& change = side == Side::left ? rows : columns;
  Matrix result(vectors.rows(), vectors.columns());
  for (int64_t j = 0; j < vectors.columns(); ++j) {
    for (int64_t i = 0; i < vectors.rows(); ++i)
      result(i, j) = Scalar(Wide(vectors(change.sources[i], j)) / change.factors[i]);
  }
  return result;
}

Balancing read_balancing(const Judge& judge, int64_t order, int64_t job) {
  const ActivePart part{judge.integer("ilo") - 1, judge.integer("ihi")};
  const bool permutes = order > 0 && (job == 'P' || job == 'B');
  require_to_go_on(
      permutes ? 0 <= part.begin && part.begin < part.end && part.end <= order : part.begin == 0 && part.end == order,
      "ilo is {} and ihi {}, for N = {}", part.begin + 1, part.end, order);
  Balancing balancing = balancing_from(judge, part, [&](std::string_view name) { return judge.output(name); });
  judge.require(job == 'S' || job == 'B' || balancing.rows.spread() * balancing.columns.spread() == 1,
                "the problem was scaled, which was not asked for");
  return balancing;
}

}  // namespace ksweep::lapack::spectra

#include "families/lapack/spectra/eigenpairs.hpp"

#include <algorithm>
#include <cmath>

#include "families/lapack/spectra/operands.hpp"

namespace ksweep::lapack::spectra {
namespace {

// A perturbation e moves the eigenvalue of a Jordan block of order k by less than 2 e^(1/k).
long double defective_limit(const Facts& facts, long double limit) {
  if (facts.longest_jordan_block == 1) return limit;
  return 2 * std::pow(limit, 1.0L / static_cast<long double>(facts.longest_jordan_block));
}

// Calls `judge_pair(i, k)`, where k is the nearest of the known values that are still free.
template <class Distance, class JudgePair>
void match_nearest(int64_t count, Distance distance, JudgePair judge_pair) {
  std::vector<int64_t> free(count);
  for (int64_t k = 0; k < count; ++k) free[k] = k;
  for (int64_t i = 0; i < count; ++i) {
    const auto nearest = std::ranges::min_element(free, {}, [&](int64_t k) { return distance(i, k); });
    judge_pair(i, *nearest);
    free.erase(nearest);
  }
}

void check_matrix_eigenvalues(Judge& judge, const Eigenproblem& problem, const Matrix& values, long double growth) {
  constexpr long double condition = 2;
  const Matrix& known = judge.facts().spectrum;
  const int64_t n = values.rows();
  const long double bound =
      defective_limit(judge.facts(), growth * judge.value_limit(n, condition * largest_magnitude(known)));
  match_nearest(
      n, [&](int64_t i, int64_t k) { return std::norm(Wide(known[k]) - Wide(values[i])); },
      [&](int64_t i, int64_t k) { judge.near("W", i, values[i], known[k], bound); });
  // Their sum is well conditioned even where they are not.
  Wide difference = 0;
  for (int64_t i = 0; i < n; ++i) difference += Wide(values[i]) - Wide(problem.a(i, i));
  judge.small("the sum of W, less the trace of A", magnitude(difference), static_cast<double>(n),
              growth * static_cast<long double>(n) * problem.a_scale);
}

void check_pencil_eigenvalues(Judge& judge, const Eigenproblem& problem, const Eigenvalues& values,
                              long double growth) {
  constexpr long double condition = 4;
  const Eigenvalues known{judge.facts().spectrum, judge.facts().denominators};
  std::vector<Direction> found;
  std::vector<Direction> expected;
  for (int64_t i = 0; i < values.count(); ++i) {
    judge.require(values.alpha[i] != 0.0 || values.beta[i] != 0.0, "alpha({0}) and beta({0}) are both 0", i);
    found.push_back(problem.direction(values, i));
    expected.push_back(problem.direction(known, i));
  }
  const long double bound = defective_limit(judge.facts(), growth * judge.value_limit(values.count(), condition));
  const auto distance = [&](int64_t i, int64_t k) { return chordal_distance(found[i], expected[k]); };
  match_nearest(values.count(), distance, [&](int64_t i, int64_t k) {
    judge.near("the chordal error of alpha / beta", i, static_cast<double>(distance(i, k)), 0, bound);
  });
}

}  // namespace

Eigenvalues Eigenvalues::at(const std::vector<int64_t>& places) const {
  Eigenvalues chosen{Matrix(std::ssize(places), 1), Matrix(std::ssize(places), 1)};
  for (int64_t i = 0; i < chosen.count(); ++i) {
    chosen.alpha[i] = alpha[places[i]];
    chosen.beta[i] = beta[places[i]];
  }
  return chosen;
}

long double chordal_distance(const Direction& first, const Direction& second) {
  return magnitude(first.alpha * second.beta - second.alpha * first.beta);
}

Eigenproblem::Eigenproblem(const Judge& judge, Matrix first, std::optional<Matrix> second)
    : a(std::move(first)), b(std::move(second)), a_scale(judge.scale(a)), b_scale(b ? judge.scale(*b) : 1) {}

Direction Eigenproblem::direction(const Eigenvalues& values, int64_t at) const {
  const Wide alpha = Wide(values.alpha[at]) / a_scale;
  const Wide beta = Wide(values.beta[at]) / b_scale;
  const long double length = std::sqrt(std::norm(alpha) + std::norm(beta));
  return {alpha / length, beta / length};
}

Eigenvalues paired_eigenvalues(const Matrix& real_parts, const Matrix& imaginary_parts,
                               const std::optional<Matrix>& beta) {
  const int64_t n = real_parts.rows();
  Matrix alpha = real_parts;
  for (int64_t i = 0; i < n; ++i) alpha[i].imag(imaginary_parts[i].real());
  for (int64_t i = 0; i < n; i += alpha[i].imag() == 0 ? 1 : 2) {
    // The two of a pencil may have different denominators.
    const bool has_partner = i + 1 < n && (beta ? alpha[i + 1].imag() < 0 : alpha[i + 1] == conj(alpha[i]));
    require_to_go_on(alpha[i].imag() == 0 || (alpha[i].imag() > 0 && has_partner),
                     "{}({}) is complex, but does not start a conjugate pair", beta ? "alpha" : "W", i);
  }
  return {alpha, beta.value_or(Matrix(n, 1, 1))};
}

Eigenvalues read_eigenvalues(const Judge& judge) {
  if (judge.has("WR")) return paired_eigenvalues(judge.output("WR"), judge.output("WI"), std::nullopt);
  if (judge.has("alphar"))
    return paired_eigenvalues(judge.output("alphar"), judge.output("alphai"), judge.output("beta"));
  if (judge.has("alpha")) return {judge.output("alpha"), judge.output("beta")};
  const Matrix values = judge.output("W");
  return {values, Matrix(values.rows(), 1, 1)};
}

void check_known_eigenvalues(Judge& judge, const Eigenproblem& problem, const Eigenvalues& values, long double growth) {
  if (problem.b) return check_pencil_eigenvalues(judge, problem, values, growth);
  check_matrix_eigenvalues(judge, problem, values.alpha, growth);
}

// A real routine stores a pair's vectors as their real and imaginary parts.
Matrix read_eigenvectors(Judge& judge, Side side, const Eigenvalues& values, Normalised normalised) {
  const auto name = name_of_vectors(side);
  const Matrix stored = judge.partial_output(name);
  const int64_t n = stored.rows();
  Matrix vectors = stored.corner(n, values.count());
  for (int64_t j = 0; j < values.count(); ++j) {
    const bool starts_pair = !judge.type().is_complex() && values.alpha[j].imag() > 0;
    long double squares = 0;
    long double largest = 0;
    for (int64_t i = 0; i < n; ++i) {
      if (starts_pair) {
        vectors(i, j).imag(vectors(i, j + 1).real());
        vectors(i, j + 1) = conj(vectors(i, j));
      }
      squares += std::norm(Wide(vectors(i, j)));
      largest = std::max<long double>(largest, std::abs(vectors(i, j).real()) + std::abs(vectors(i, j).imag()));
    }
    const bool by_length = normalised == Normalised::length;
    judge.small(fmt::format("the {} of column {} of {}, less 1", by_length ? "length" : "largest element", j, name),
                std::abs((by_length ? std::sqrt(squares) : largest) - 1), solution_length(n), 1);
  }
  return vectors;
}

// Each column is weighted as in LAPACK's tests: by its norm, and by the larger of |beta| |A| and |alpha| |B|.
void check_eigenvectors(Judge& judge, const Eigenproblem& problem, Side side, const Eigenvalues& values,
                        const Matrix& vectors, const std::optional<LinearMap>& basis) {
  const auto turned = [&](const LinearMap& map) { return side == Side::left ? adjoint(map) : map; };
  WideVector for_a;
  WideVector for_b;
  for (int64_t j = 0; j < values.count(); ++j) {
    const Wide alpha = values.alpha[j];
    const Wide beta = values.beta[j];
    const long double size =
        column_norm(vectors, j) * std::max(magnitude(beta) * problem.a_scale, magnitude(alpha) * problem.b_scale);
    for_a.push_back(beta / size);
    for_b.push_back(alpha / size);
  }
  const LinearMap v = basis ? adjoint(*basis) * vectors : vectors;
  const LinearMap b = problem.b ? *problem.b : identity(problem.order());
  const auto* const formula = side == Side::left ? (problem.b ? "A^H VL beta^H - B^H VL alpha^H" : "A^H VL - VL W^H")
                                                 : (problem.b ? "A VR beta - B VR alpha" : "A VR - VR W");
  judge.small(formula, turned(problem.a) * v * turned(diagonal(for_a)) - turned(b) * v * turned(diagonal(for_b)),
              problem.order(), 1);
}

void require_not_negative(const Judge& judge, std::string_view name, int64_t count) {
  const Matrix values = judge.output_rows(name, count);
  for (int64_t i = 0; i < count; ++i) judge.require(values[i].real() >= 0, "{}({}) is negative", name, i);
}

}  // namespace ksweep::lapack::spectra

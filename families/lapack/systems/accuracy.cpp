#include "families/lapack/systems/accuracy.hpp"

#include <algorithm>
#include <set>

namespace ksweep::lapack {
namespace {

// LAPACK's tests let an estimate be this many times too large or too small.
constexpr long double estimate_factor = linear_threshold.ratio;

long double exact_norm(const LinearMap& map) {
  long double largest = 0;
  for (int64_t j = 0; j < map.columns(); ++j)
    largest = std::max(largest, norm(map * padded(identity(1), map.columns(), j + 1, j) * Matrix(j + 1, 1, 1)));
  return largest;
}

struct ColumnErrors {
  WideVector residual;
  long double backward = 0;       // the largest |r| / (|A| |x| + |b|) of a row
  long double smallest_sum = 0;   // of those denominators
  long double largest_doubt = 0;  // of |r| and the rounding errors of computing it
};

ColumnErrors errors_of_column(const SolvedSystem& system, int64_t column, long double roundoff) {
  const int64_t n = system.a.rows();
  const Matrix x = system.x.block(0, column, n, 1);
  std::vector<long double> sizes;
  for (const Scalar& value : x.values()) sizes.push_back(magnitude(value));
  ColumnErrors errors;
  for (int64_t i = 0; i < n; ++i) {
    Wide residual = system.b(i, column);
    long double sum = magnitude(residual);
    for (int64_t k = 0; k < n; ++k) {
      if (system.a(i, k) == 0.0) continue;
      residual -= Wide(system.a(i, k)) * Wide(x[k]);
      sum += magnitude(system.a(i, k)) * sizes[k];
    }
    errors.residual.push_back(residual);
    if (sum > 0) errors.backward = std::max(errors.backward, magnitude(residual) / sum);
    errors.smallest_sum = i == 0 ? sum : std::min(errors.smallest_sum, sum);
    errors.largest_doubt = std::max(errors.largest_doubt, magnitude(residual) + system.terms * roundoff * sum);
  }
  return errors;
}

// Complex routines measure by |re| + |im|, which changes berr by a factor of up to 2. Rows near underflow get `floor`
// added to both terms of their ratio, which LAPACK's tests allow for too.
void check_backward_error(Judge& judge, int64_t column, double got, const ColumnErrors& errors, long double floor) {
  const long double factor = judge.type().is_complex() ? 2 : 1;
  const long double slack = judge.limit(static_cast<double>(errors.residual.size() + 1), 1) +
                            2 * floor / std::max(errors.smallest_sum, floor);
  judge.require(got >= 0 && got <= factor * errors.backward + slack && errors.backward <= factor * got + slack,
                "berr({}): got {:.3g}, but the backward error is {:.3g}", column, got,
                static_cast<double>(errors.backward));
}

}  // namespace

void check_rcond(Judge& judge, int64_t order, long double matrix_norm, const std::optional<LinearMap>& inverse) {
  const double got = judge.output("rcond")[0].real();
  // A small matrix can afford the true norm. An estimate is never above that, as it is the norm of one product.
  const bool is_exact = order <= 16;
  const long double expected = order == 0 ? 1
                               : !inverse ? 0
                                          : 1 / (matrix_norm * (is_exact ? exact_norm(*inverse) : norm(*inverse)));
  // Below this, rounding errors decide the inverse.
  const long double floor = order * judge.type().unit_roundoff();
  const long double ratio = std::max<long double>(got, floor) / std::max(expected, floor);
  const bool is_too_small =
      is_exact ? got < expected - judge.limit(static_cast<double>(order), 1) : ratio <= 1 / estimate_factor;
  judge.require(got >= 0 && !is_too_small && ratio < estimate_factor, "rcond: got {:.6g}, expected about {:.6g}", got,
                static_cast<double>(expected));
}

void check_error_bounds(Judge& judge, const SolvedSystem& system) {
  const int64_t n = system.a.rows();
  const Matrix forward = judge.output("ferr");
  const Matrix backward = judge.output("berr");
  if (n == 0 || forward.rows() == 0) return;
  const long double roundoff = judge.type().unit_roundoff();
  const long double floor = judge.scale(0, system.terms);
  const long double inverse_norm = norm(adjoint(system.inverse));
  const auto real_part = [](const Scalar& value) { return value.real(); };
  const auto [lightest, heaviest] = std::ranges::minmax(system.weights.values(), {}, real_part);
  // Each column costs O(n²), so only the outer and the extreme ones are looked at.
  std::set<int64_t> columns{0, forward.rows() - 1};
  for (const Matrix* bounds : {&forward, &backward}) {
    const auto [least, most] = std::ranges::minmax_element(bounds->values(), {}, real_part);
    columns.insert({least - bounds->values().begin(), most - bounds->values().begin()});
  }
  for (const int64_t j : columns) {
    const ColumnErrors errors = errors_of_column(system, j, roundoff);
    check_backward_error(judge, j, backward[j].real(), errors, floor);
    // The factors give the true error only if the matrix is not singular to working precision.
    const long double x_size = largest_magnitude(system.x.block(0, j, n, 1));
    if (x_size == 0 || n * roundoff * inverse_norm * norm(system.a) >= 1) continue;
    const WideVector difference = system.inverse.apply(errors.residual, false);
    long double error = 0;
    long double size = 0;
    for (int64_t i = 0; i < n; ++i) {
      error = std::max(error, system.weights[i].real() * magnitude(difference[i]));
      size = std::max(size, system.weights[i].real() * magnitude(system.x(i, j)));
    }
    const long double normwise =
        inverse_norm * (errors.largest_doubt + floor) / x_size * heaviest.real() / lightest.real();
    const double got = forward[j].real();
    judge.require(error / size <= estimate_factor * got, "ferr({}): got {:.3g}, but the error is {:.3g}", j, got,
                  static_cast<double>(error / size));
    judge.require(got <= estimate_factor * normwise,
                  "ferr({}): got {:.3g}, but the residual bounds the error by {:.3g}", j, got,
                  static_cast<double>(normwise));
  }
}

}  // namespace ksweep::lapack

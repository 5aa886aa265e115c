#include "families/lapack/algebra/view_algebra.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"

namespace ksweep::lapack {
namespace {

// A vector as doubles, times a power of two. Every part that is not 0 is then so large that its product with any double
// loses nothing to underflow. Overflow shows in the result.
class ScaledVector {
 public:
  static std::optional<ScaledVector> of(const WideVector& vector, bool needs_complex) {
    constexpr int top_exponent = 360;
    constexpr long double least_part = 0x1p60L;
    long double largest = 0;
    for (const Wide& value : vector) {
      largest = std::max({largest, std::abs(value.real()), std::abs(value.imag())});
      needs_complex |= value.imag() != 0;
    }
    if (!std::isfinite(largest)) return std::nullopt;
    ScaledVector scaled{needs_complex, largest == 0 ? 1 : std::ldexp(1.0L, top_exponent - std::ilogb(largest)), {}};
    scaled.parts.resize(vector.size() * scaled.width());
    for (size_t i = 0; i < scaled.parts.size(); ++i) {
      const Wide& value = vector[needs_complex ? i / 2 : i];
      const long double part = (needs_complex && i % 2 == 1 ? value.imag() : value.real()) * scaled.factor;
      if (part != 0 && std::abs(part) < least_part) return std::nullopt;
      scaled.parts[i] = static_cast<double>(part);
    }
    return scaled;
  }

  int64_t width() const { return is_complex ? 2 : 1; }
  Scalar operator[](int64_t at) const { return is_complex ? Scalar(parts[2 * at], parts[2 * at + 1]) : parts[at]; }

  std::optional<WideVector> unscaled() const {
    if (!std::isfinite(magnitudes_of(parts.data(), std::ssize(parts)).sum)) return std::nullopt;
    const long double inverse = 1 / factor;
    WideVector vector(parts.size() / width());
    for (int64_t i = 0; i < std::ssize(vector); ++i) vector[i] = Wide((*this)[i]) * inverse;
    return vector;
  }

  bool is_complex;
  long double factor;
  std::vector<double> parts;
};

// Calls visit(run, results) on every run. Each share has `count` results of its own, and their number does not depend
// on the threads, so neither does the rounding.
template <class Result, class Visit>
std::vector<std::vector<Result>> results_of_shares(const MatrixView& matrix, bool as_complex, int64_t count,
                                                   const Visit& visit) {
  constexpr int64_t elements_worth_shares = 1 << 21;
  const int64_t elements = matrix.rows() * matrix.columns();
  const int64_t shares = elements < elements_worth_shares ? 1 : std::clamp<int64_t>(elements / (64 * count), 1, 32);
  std::vector<std::vector<Result>> results(shares);
  each_in_parallel(shares, shares > 1 ? elements : 0, [&](int64_t i) {
    results[i].resize(count);
    matrix.for_each_run(as_complex, {i, shares}, [&](const auto& run) { visit(run, results[i].data()); });
  });
  return results;
}

void add_magnitudes(Magnitudes& all, const Magnitudes& more) {
  all = {all.sum + more.sum, std::max(all.largest, more.largest)};
}

}  // namespace

std::optional<WideVector> quick_product(const MatrixView& matrix, const WideVector& vector) {
  const auto is_used = [](const Wide& value) { return value != Wide(0); };
  const auto first = std::ranges::find_if(vector, is_used);
  if (first == vector.end()) return WideVector(matrix.rows());
  const auto end = std::find_if(vector.rbegin(), vector.rend(), is_used).base();
  auto x = ScaledVector::of({first, end}, matrix.is_complex());
  if (!x) return std::nullopt;
  const int64_t width = x->width();
  const auto add_run = [&](const MatrixView::Run& run, double* y) {
    const Numbers a{run.parts, run.count, x->is_complex, run.needs_conjugation};
    if (!run.is_along_row) return add_multiple(a, (*x)[run.column], y + run.row * width);
    const Scalar sum = sum_of_products(a, &x->parts[run.column * width]);
    y[run.row * width] += sum.real();
    if (x->is_complex) y[2 * run.row + 1] += sum.imag();
  };
  auto sums = results_of_shares<double>(matrix.block(0, first - vector.begin(), matrix.rows(), end - first),
                                        x->is_complex, matrix.rows() * width, add_run);
  for (size_t i = 1; i < sums.size(); ++i) add_multiple(std::ssize(sums[i]), 1, sums[i].data(), sums[0].data());
  x->parts = std::move(sums[0]);
  return x->unscaled();
}

std::optional<WideVector> quick_reflection(const MatrixView& columns, const Matrix& tau, const WideVector& vector,
                                           bool is_adjoint) {
  const auto is_complex = [](Scalar value) { return value.imag() != 0; };
  auto x = ScaledVector::of(vector, columns.is_complex() || std::ranges::any_of(tau.values(), is_complex));
  if (!x) return std::nullopt;
  constexpr int64_t panel_width = 16;
  const int64_t width = x->width();
  const int64_t panels = (columns.columns() + panel_width - 1) / panel_width;
  std::vector<double> panel;
  for (int64_t step = 0; step < panels; ++step) {
    const int64_t first = panel_width * (is_adjoint ? step : panels - 1 - step);
    const int64_t count = std::min(panel_width, columns.columns() - first);
    const int64_t top = std::clamp<int64_t>(first + columns.least_depth(), 0, columns.rows());
    const int64_t length = columns.rows() - top;
    panel.assign(count * length * width, 0);
    columns.block(top, first, length, count).copy_to(panel.data(), {width, length * width, width - 1});
    double* rest = x->parts.data() + top * width;
    for (int64_t done = 0; done < count; ++done) {
      const int64_t j = is_adjoint ? done : count - 1 - done;
      const double* v = panel.data() + j * length * width;
      const Scalar factor = is_adjoint ? conj(tau[first + j]) : tau[first + j];
      add_multiple({v, length, x->is_complex}, -factor * sum_of_products({v, length, x->is_complex, true}, rest), rest);
    }
  }
  return x->unscaled();
}

std::optional<std::vector<Magnitudes>> quick_magnitudes(const MatrixView& matrix) {
  const bool is_complex = matrix.is_complex();
  const auto add_run = [&](const MatrixView::Run& run, Magnitudes* columns) {
    Chunk lengths;  // NOLINT(cppcoreguidelines-pro-type-member-init): written before use
    for (int64_t i = 0; is_complex && i < run.count; ++i)
      lengths[i] = std::sqrt(run.parts[2 * i] * run.parts[2 * i] + run.parts[2 * i + 1] * run.parts[2 * i + 1]);
    const double* reals = is_complex ? lengths.data() : run.parts;
    if (!run.is_along_row) return add_magnitudes(columns[run.column], magnitudes_of(reals, run.count));
    for (int64_t i = 0; i < run.count; ++i)
      add_magnitudes(columns[run.column + i], {std::abs(reals[i]), std::abs(reals[i])});
  };
  auto shares = results_of_shares<Magnitudes>(matrix, is_complex, matrix.columns(), add_run);
  for (int64_t j = 0; j < matrix.columns(); ++j) {
    for (size_t i = 1; i < shares.size(); ++i) add_magnitudes(shares[0][j], shares[i][j]);
    if (!std::isfinite(shares[0][j].sum)) return std::nullopt;
  }
  return std::move(shares[0]);
}

}  // namespace ksweep::lapack

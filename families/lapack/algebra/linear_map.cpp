#include "families/lapack/algebra/linear_map.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <span>
#include <utility>

#include "base/parallel.hpp"
#include "base/random_stream.hpp"
#include "families/lapack/algebra/view_algebra.hpp"

namespace ksweep::lapack {
namespace {

// Sums stay in registers, as storing a long double costs more than multiplying it.
template <bool is_real, bool conjugates>
Wide dot(const Scalar* elements, int64_t step, const Wide* vector, int64_t count) {
  long double real = 0;
  long double imaginary = 0;
  for (int64_t i = 0; i < count; ++i) {
    const Scalar& element = elements[i * step];
    if constexpr (is_real) {
      real += element.real() * vector[i].real();
    } else {
      const long double part = conjugates ? -element.imag() : element.imag();
      real += element.real() * vector[i].real() - part * vector[i].imag();
      imaginary += element.real() * vector[i].imag() + part * vector[i].real();
    }
  }
  return {real, imaginary};
}

template <class Values>
bool are_real(const Values& values) {
  return std::ranges::all_of(values, [](const auto& value) { return value.imag() == 0; });
}

template <bool is_real>
WideVector multiply(const Matrix& matrix, const WideVector& vector, bool is_adjoint) {
  const int64_t rows = matrix.rows();
  const int64_t columns = matrix.columns();
  WideVector result(is_adjoint ? columns : rows);
  if (matrix.is_empty()) return result;
  const Scalar* values = matrix.values().data();
  if (is_adjoint) {
    for (int64_t j = 0; j < columns; ++j) result[j] = dot<is_real, true>(values + j * rows, 1, vector.data(), rows);
    return result;
  }
  constexpr int64_t cached_columns = 32;
  for (int64_t first = 0; first < columns; ++first) {
    if (vector[first] == Wide(0)) continue;
    int64_t count = std::min(cached_columns, columns - first);
    while (vector[first + count - 1] == Wide(0)) --count;
    for (int64_t i = 0; i < rows; ++i)
      result[i] += dot<is_real, false>(values + i + first * rows, rows, &vector[first], count);
    first += count - 1;
  }
  return result;
}

template <bool is_real>
void reflect(const Matrix& columns, const Matrix& tau, WideVector& vector, bool is_adjoint) {
  const int64_t order = columns.rows();
  for (int64_t step = 0; step < columns.columns(); ++step) {
    const int64_t j = is_adjoint ? step : columns.columns() - 1 - step;
    const Scalar* v = columns.values().data() + j * order;
    int64_t first = 0;
    while (first + 1 < order && v[first] == 0.0) ++first;
    const Wide weight = Wide(is_adjoint ? conj(tau[j]) : tau[j]) *
                        dot<is_real, true>(v + first, 1, vector.data() + first, order - first);
    for (int64_t i = first; i < order; ++i) {
      vector[i].real(vector[i].real() - (weight.real() * v[i].real() - (is_real ? 0 : weight.imag() * v[i].imag())));
      if constexpr (!is_real)
        vector[i].imag(vector[i].imag() - (weight.real() * v[i].imag() + weight.imag() * v[i].real()));
    }
  }
}

LinearMap::Apply multiplication_by(Matrix matrix) {
  const bool is_real =
      matrix.view() != nullptr ? !matrix.view()->is_complex() : are_real(std::as_const(matrix).values());
  return [is_real, matrix = std::move(matrix)](const WideVector& vector, bool is_adjoint) {
    if (QuickArithmetic::takes(matrix)) {
      const MatrixView view = matrix.as_view();
      if (auto product = quick_product(is_adjoint ? view.transposed().conjugated() : view, vector))
        return std::move(*product);
    }
    return is_real && are_real(vector) ? multiply<true>(matrix, vector, is_adjoint)
                                       : multiply<false>(matrix, vector, is_adjoint);
  };
}

LinearMap weighted_sum(const LinearMap& left, const LinearMap& right, long double weight) {
  return LinearMap{left.rows(), left.columns(),
                   [=](WideVector vector, bool is_adjoint) {
                     WideVector sum = left.apply(vector, is_adjoint);
                     const WideVector more = right.apply(std::move(vector), is_adjoint);
                     for (size_t i = 0; i < sum.size(); ++i) sum[i] += weight * more[i];
                     return sum;
                   }}
      .with({weight > 0 ? "sum" : "difference", {left, right}});
}

constexpr int64_t substitution_block = 64;

// For a large view, which is never expanded as a whole. Most of the work is then in products, and within the band.
void substitute_by_blocks(const Matrix& lower, WideVector& x, bool is_adjoint) {
  const int64_t n = lower.rows();
  const int64_t blocks = (n + substitution_block - 1) / substitution_block;
  for (int64_t step = 0; step < blocks; ++step) {
    const int64_t first = substitution_block * (is_adjoint ? blocks - 1 - step : step);
    const int64_t count = std::min(substitution_block, n - first);
    const int64_t depth = std::min(lower.band_shape().below, n - first - count);
    const std::span own(x.data() + first, count);
    const std::span later(own.data() + count, depth);
    const auto subtract_product = [&](std::span<const Wide> from, std::span<Wide> to) {
      const LinearMap below = lower.block(first + count, first, depth, count);
      std::ranges::transform(to, below.apply({from.begin(), from.end()}, is_adjoint), to.begin(), std::minus());
    };
    if (is_adjoint) subtract_product(later, own);
    const LinearMap inverse = inverse_of_lower(lower.block(first, first, count, count));
    std::ranges::copy(inverse.apply({own.begin(), own.end()}, is_adjoint), own.begin());
    if (!is_adjoint) subtract_product(own, later);
  }
}

WideVector conjugated(WideVector vector) {
  for (Wide& value : vector) value = conj(value);
  return vector;
}

WideVector column_of(const LinearMap& map, size_t column) {
  WideVector unit(map.columns());
  unit[column] = 1;
  return map.apply(std::move(unit), false);
}

long double sum_of_magnitudes(const WideVector& vector) {
  long double sum = 0;
  for (const Wide& value : vector) sum += magnitude(value);
  return sum;
}

long double larger_or_nan(long double left, long double right) {
  return std::isnan(right) ? right : std::max(left, right);
}

// The squares of the parts of a complex number underflow below 2^-511.
bool is_certain(const Matrix& matrix, double magnitude) {
  return magnitude >= 0x1p-400 || (matrix.view() != nullptr && !matrix.view()->is_complex());
}

// The largest sum or element of any column, if double precision is in use and can tell.
std::optional<double> quick_largest(const Matrix& matrix, double Magnitudes::*which) {
  const auto columns = QuickArithmetic::takes(matrix) ? quick_magnitudes(matrix.as_view()) : std::nullopt;
  if (!columns) return std::nullopt;
  const double largest = std::ranges::max(*columns, {}, which).*which;
  return is_certain(matrix, largest) ? std::optional(largest) : std::nullopt;
}

}  // namespace

// std::abs guards against overflow, which is slow and cannot happen here.
long double magnitude(const Wide& value) {
  if (value.imag() == 0) return std::abs(value.real());
  return std::sqrt(value.real() * value.real() + value.imag() * value.imag());
}

bool QuickArithmetic::takes(const Matrix& matrix) {
  if (current_ == nullptr || !Matrix::is_worth_view(matrix.rows(), matrix.columns())) return false;
  return current_->was_used_ = true;
}

LinearMap::LinearMap(int64_t rows, int64_t columns, Apply apply)
    : rows_(rows), columns_(columns), apply_(std::make_shared<const Apply>(std::move(apply))) {}

LinearMap::LinearMap(Matrix matrix)
    : rows_(matrix.rows()),
      columns_(matrix.columns()),
      apply_(std::make_shared<const Apply>(multiplication_by(std::move(matrix)))) {}

LinearMap LinearMap::with(Structure structure) && {
  structure_ = std::make_shared<const Structure>(std::move(structure));
  return std::move(*this);
}

LinearMap operator*(const LinearMap& left, const LinearMap& right) {
  return LinearMap{left.rows(), right.columns(),
                   [=](WideVector vector, bool is_adjoint) {
                     return is_adjoint ? right.apply(left.apply(std::move(vector), true), true)
                                       : left.apply(right.apply(std::move(vector), false), false);
                   }}
      .with({"product", {left, right}});
}

LinearMap operator+(const LinearMap& left, const LinearMap& right) { return weighted_sum(left, right, 1); }
LinearMap operator-(const LinearMap& left, const LinearMap& right) { return weighted_sum(left, right, -1); }

LinearMap adjoint(const LinearMap& map) {
  return LinearMap{map.columns(), map.rows(),
                   [=](WideVector vector, bool is_adjoint) { return map.apply(std::move(vector), !is_adjoint); }}
      .with({"adjoint", {map}});
}

LinearMap transpose(const LinearMap& map) {
  return LinearMap{map.columns(), map.rows(),
                   [=](WideVector vector, bool is_adjoint) {
                     return conjugated(map.apply(conjugated(std::move(vector)), !is_adjoint));
                   }}
      .with({"transpose", {map}});
}

LinearMap flipped(const LinearMap& map) {
  return {map.rows(), map.columns(), [=](WideVector vector, bool is_adjoint) {
            std::ranges::reverse(vector);
            vector = map.apply(std::move(vector), is_adjoint);
            std::ranges::reverse(vector);
            return vector;
          }};
}

LinearMap inverse_of_lower(Matrix triangle) {
  const int64_t n = triangle.rows();
  if (triangle.view() != nullptr && n > 2 * substitution_block) {
    return {n, n, [l = std::move(triangle)](WideVector x, bool is_adjoint) {
              substitute_by_blocks(l, x, is_adjoint);
              return x;
            }};
  }
  return {n, n, [n, l = std::move(triangle)](WideVector x, bool is_adjoint) {
            const Scalar* values = l.values().data();
            for (int64_t i = 0; i < n && !is_adjoint; ++i)
              x[i] = (x[i] - dot<false, false>(values + i, n, x.data(), i)) / Wide(l(i, i));
            for (int64_t i = n - 1; i >= 0 && is_adjoint; --i)
              x[i] = (x[i] - dot<false, true>(values + i * n + i + 1, 1, &x[i] + 1, n - 1 - i)) / Wide(conj(l(i, i)));
            return x;
          }};
}

LinearMap identity(int64_t order) {
  return {order, order, [](WideVector vector, bool /*is_adjoint*/) { return vector; }};
}

LinearMap padded(const LinearMap& map, int64_t rows, int64_t columns, int64_t start) {
  return LinearMap{
      rows, columns,
      [=](WideVector vector, bool is_adjoint) {
        const auto first = vector.begin() + start;
        const auto inner = map.apply({first, first + (is_adjoint ? map.rows() : map.columns())}, is_adjoint);
        vector.assign(is_adjoint ? columns : rows, 0);
        std::ranges::copy(inner, vector.begin() + start);
        return vector;
      }}
      .with({"padded", {map}, start});
}

LinearMap diagonal(WideVector values) {
  const int64_t order = std::ssize(values);
  return {order, order, [values = std::move(values)](WideVector vector, bool is_adjoint) {
            for (size_t i = 0; i < vector.size(); ++i) vector[i] *= is_adjoint ? conj(values[i]) : values[i];
            return vector;
          }};
}

LinearMap diagonal(const Matrix& values) {
  return diagonal(WideVector(values.values().begin(), values.values().end()));
}

LinearMap bands(const Matrix& below, const Matrix& main, const Matrix& above) {
  return {main.rows(), main.rows(), [=](const WideVector& vector, bool is_adjoint) {
            const auto element = [&](Scalar value) { return Wide(is_adjoint ? conj(value) : value); };
            const Matrix& lower = is_adjoint ? above : below;
            const Matrix& upper = is_adjoint ? below : above;
            WideVector result(vector.size());
            for (int64_t i = 0; i < main.rows(); ++i) result[i] = element(main[i]) * vector[i];
            for (int64_t i = 0; i < lower.rows(); ++i) result[i + 1] += element(lower[i]) * vector[i];
            for (int64_t i = 0; i < upper.rows(); ++i) result[i] += element(upper[i]) * vector[i + 1];
            return result;
          }};
}

LinearMap interchanges(int64_t order, std::vector<int64_t> pivots) {
  return LinearMap{order, order,
                   [pivots = std::move(pivots)](WideVector vector, bool is_adjoint) {
                     for (size_t step = 0; step < pivots.size(); ++step) {
                       const size_t i = is_adjoint ? step : pivots.size() - 1 - step;
                       std::swap(vector[i], vector[pivots[i] - 1]);
                     }
                     return vector;
                   }}
      .with({"interchanges", {}});
}

LinearMap permutation(std::vector<int64_t> sources) {
  const int64_t order = std::ssize(sources);
  return {order, order, [sources = std::move(sources)](const WideVector& vector, bool is_adjoint) {
            WideVector result(vector.size());
            for (size_t j = 0; j < sources.size(); ++j) {
              const size_t i = sources[j] - 1;
              result[is_adjoint ? j : i] = vector[is_adjoint ? i : j];
            }
            return result;
          }};
}

LinearMap reflectors(Matrix columns, Matrix tau) {
  const int64_t order = columns.rows();
  LinearMap::Structure structure{"reflectors", {columns, tau}};
  return LinearMap{order, order,
                   [v = std::move(columns), tau = std::move(tau)](WideVector vector, bool is_adjoint) {
                     auto quick = QuickArithmetic::takes(v) ? quick_reflection(v.as_view(), tau, vector, is_adjoint)
                                                            : std::nullopt;
                     if (quick) return std::move(*quick);
                     const bool is_real = are_real(v.values()) && are_real(tau.values()) && are_real(vector);
                     (is_real ? reflect<true> : reflect<false>)(v, tau, vector, is_adjoint);
                     return vector;
                   }}
      .with(std::move(structure));
}

long double largest_magnitude(const Matrix& matrix) {
  if (const auto quick = quick_largest(matrix, &Magnitudes::largest)) return *quick;
  long double largest = 0;
  for (const Scalar& value : matrix.values()) largest = larger_or_nan(largest, magnitude(value));
  return largest;
}

long double frobenius_norm(const Matrix& matrix) {
  long double sum = 0;
  const auto add = [&](const Matrix& part) {
    for (const Wide value : part.values()) sum += value.real() * value.real() + value.imag() * value.imag();
  };
  if (matrix.view() == nullptr) add(matrix);
  constexpr int64_t panel_width = 16;
  for (int64_t j = 0; matrix.view() != nullptr && j < matrix.columns(); j += panel_width)
    add(matrix.block(0, j, matrix.rows(), std::min(panel_width, matrix.columns() - j)));
  return std::sqrt(sum);
}

long double column_norm(const Matrix& matrix, int64_t column) {
  if (matrix.view() != nullptr) return column_norm(matrix.block(0, column, matrix.rows(), 1), 0);
  long double sum = 0;
  for (int64_t i = 0; i < matrix.rows(); ++i) sum += magnitude(matrix(i, column));
  return sum;
}

std::vector<long double> column_norms(const Matrix& matrix) {
  const auto quick = QuickArithmetic::takes(matrix) ? quick_magnitudes(matrix.as_view()) : std::nullopt;
  std::vector<long double> norms(matrix.columns());
  for (int64_t j = 0; j < matrix.columns(); ++j)
    norms[j] = quick && is_certain(matrix, (*quick)[j].sum) ? (*quick)[j].sum : column_norm(matrix, j);
  return norms;
}

// The parts of complex elements are taken as further real ones.
bool is_surely_finite(const Elements& operand) {
  const int64_t count = operand.count() * operand.type->parts;
  if (operand.type->is_integer || count < 64) return false;
  std::atomic<bool> are_finite = true;
  const Elements parts{operand.name, &operand.type->real(), {.rows = count, .columns = 1}, operand.data};
  in_parallel(count, count, [&](int64_t begin, int64_t end) {
    Chunk chunk;  // NOLINT(cppcoreguidelines-pro-type-member-init): written before use
    for (int64_t at = begin; at < end; at += chunk_elements) {
      const int64_t length = std::min(chunk_elements, end - at);
      parts.read(at, length, chunk.data());
      if (!std::isfinite(magnitudes_of(chunk.data(), length).sum)) are_finite = false;
    }
  });
  return are_finite;
}

long double norm(const Matrix& matrix) {
  if (const auto quick = quick_largest(matrix, &Magnitudes::sum)) return *quick;
  long double largest = 0;
  for (int64_t j = 0; j < matrix.columns(); ++j) largest = larger_or_nan(largest, column_norm(matrix, j));
  return largest;
}

long double norm(const LinearMap& map, int starts) {
  constexpr int64_t few_columns = 4;
  long double largest = 0;
  if (map.columns() <= few_columns) {
    for (int64_t j = 0; j < map.columns(); ++j) largest = larger_or_nan(largest, sum_of_magnitudes(column_of(map, j)));
    return largest;
  }
  // No weight is 0, so every element is seen, and their magnitudes differ, so that errors do not cancel.
  RandomStream rng{static_cast<size_t>(map.rows())};
  const auto draw = [&] { return static_cast<double>(rng.between(1 << 20, 1 << 21) * (rng.one_in(2) ? 1 : -1)); };
  for (int start = 0; start < starts; ++start) {
    WideVector weights(map.rows());
    for (Wide& weight : weights) weight = draw();
    for (int round = 0; round < 2; ++round) {
      const WideVector sums = map.apply(std::move(weights), true);
      if (const long double all = sum_of_magnitudes(sums); !std::isfinite(all)) return all;
      weights = column_of(map, std::ranges::max_element(sums, {}, magnitude) - sums.begin());
      largest = larger_or_nan(largest, sum_of_magnitudes(weights));
      for (Wide& weight : weights) weight = weight == Wide(0) ? Wide(draw() / (1 << 21)) : weight / magnitude(weight);
    }
  }
  return largest;
}

}  // namespace ksweep::lapack

#include "families/lapack/algebra/linear_map.hpp"

#include <algorithm>
#include <cmath>

#include "base/random_stream.hpp"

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
  if (matrix.values().empty()) return result;
  if (is_adjoint) {
    for (int64_t j = 0; j < columns; ++j) result[j] = dot<is_real, true>(&matrix(0, j), 1, vector.data(), rows);
    return result;
  }
  constexpr int64_t cached_columns = 32;
  for (int64_t first = 0; first < columns; ++first) {
    if (vector[first] == Wide(0)) continue;
    int64_t count = std::min(cached_columns, columns - first);
    while (vector[first + count - 1] == Wide(0)) --count;
    for (int64_t i = 0; i < rows; ++i) result[i] += dot<is_real, false>(&matrix(i, first), rows, &vector[first], count);
    first += count - 1;
  }
  return result;
}

LinearMap::Apply multiplication_by(Matrix matrix) {
  const bool is_real = are_real(matrix.values());
  return [is_real, matrix = std::move(matrix)](const WideVector& vector, bool is_adjoint) {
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

}  // namespace

// std::abs guards against overflow, which is slow and cannot happen here.
long double magnitude(const Wide& value) {
  if (value.imag() == 0) return std::abs(value.real());
  return std::sqrt(value.real() * value.real() + value.imag() * value.imag());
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
  return {n, n, [n, l = std::move(triangle)](WideVector x, bool is_adjoint) {
            for (int64_t i = 0; i < n && !is_adjoint; ++i)
              x[i] = (x[i] - dot<false, false>(&l(i, 0), n, x.data(), i)) / Wide(l(i, i));
            for (int64_t i = n - 1; i >= 0 && is_adjoint; --i)
              x[i] = (x[i] - dot<false, true>(&l(i, i) + 1, 1, &x[i] + 1, n - 1 - i)) / Wide(conj(l(i, i)));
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
                   [order, v = std::move(columns), tau = std::move(tau)](WideVector vector, bool is_adjoint) {
                     for (int64_t step = 0; step < v.columns(); ++step) {
                       const int64_t j = is_adjoint ? step : v.columns() - 1 - step;
                       int64_t first = 0;
                       while (first + 1 < order && v(first, j) == 0.0) ++first;
                       const Wide weight = Wide(is_adjoint ? conj(tau[j]) : tau[j]) *
                                           dot<false, true>(&v(first, j), 1, &vector[first], order - first);
                       for (int64_t i = first; i < order; ++i) vector[i] -= weight * Wide(v(i, j));
                     }
                     return vector;
                   }}
      .with(std::move(structure));
}

long double largest_magnitude(const Matrix& matrix) {
  long double largest = 0;
  for (const Scalar& value : matrix.values()) largest = larger_or_nan(largest, magnitude(value));
  return largest;
}

long double frobenius_norm(const Matrix& matrix) {
  long double sum = 0;
  for (const Wide value : matrix.values()) sum += value.real() * value.real() + value.imag() * value.imag();
  return std::sqrt(sum);
}

long double column_norm(const Matrix& matrix, int64_t column) {
  long double sum = 0;
  for (int64_t i = 0; i < matrix.rows(); ++i) sum += magnitude(matrix(i, column));
  return sum;
}

long double norm(const Matrix& matrix) {
  long double largest = 0;
  for (int64_t j = 0; j < matrix.columns(); ++j) largest = larger_or_nan(largest, column_norm(matrix, j));
  return largest;
}

long double norm(const LinearMap& map) {
  constexpr int64_t few_columns = 4;
  long double largest = 0;
  if (map.columns() <= few_columns) {
    for (int64_t j = 0; j < map.columns(); ++j) largest = larger_or_nan(largest, sum_of_magnitudes(column_of(map, j)));
    return largest;
  }
  // No weight is 0, so every element is seen, and their magnitudes differ, so that errors do not cancel.
  WideVector weights(map.rows());
  RandomStream rng{weights.size()};
  for (Wide& weight : weights) weight = static_cast<double>(rng.between(1 << 20, 1 << 21) * (rng.one_in(2) ? 1 : -1));
  for (int round = 0; round < 2; ++round) {
    const WideVector sums = map.apply(std::move(weights), true);
    if (const long double all = sum_of_magnitudes(sums); !std::isfinite(all)) return all;
    weights = column_of(map, std::ranges::max_element(sums, {}, magnitude) - sums.begin());
    largest = larger_or_nan(largest, sum_of_magnitudes(weights));
    for (Wide& weight : weights) weight = weight == Wide(0) ? 1 : weight / magnitude(weight);
  }
  return largest;
}

}  // namespace ksweep::lapack

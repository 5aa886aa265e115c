#include "simd/vectors.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "simd/vector_units.hpp"

namespace ksweep {
namespace {

// Each lane has sums of its own, so the results are the same with any vector instructions.
constexpr int64_t lanes = 4;
using Lanes = double __attribute__((vector_size(lanes * sizeof(double))));
// Enough independent sums to keep the adders busy.
constexpr int64_t sums_at_once = 4;

// By lanes: the sums of a[i] x[i], and of the same with the neighbours in each pair of `a` exchanged.
template <bool has_pairs>
KSWEEP_VECTORISED std::array<double, 4> sums_of_products(const double* a, const double* x, int64_t count) {
  std::array<Lanes, sums_at_once> straight{};
  std::array<Lanes, sums_at_once> crossed{};
  int64_t i = 0;
  for (; i + lanes * sums_at_once <= count; i += lanes * sums_at_once) {
#pragma GCC unroll 4
    for (int64_t k = 0; k < sums_at_once; ++k) {
      Lanes left{};
      Lanes right{};
      std::memcpy(&left, a + i + k * lanes, sizeof left);
      std::memcpy(&right, x + i + k * lanes, sizeof right);
      straight[k] += left * right;
      if constexpr (has_pairs) crossed[k] += Lanes{left[1], left[0], left[3], left[2]} * right;
    }
  }
  const Lanes plain = (straight[0] + straight[1]) + (straight[2] + straight[3]);
  const Lanes other = (crossed[0] + crossed[1]) + (crossed[2] + crossed[3]);
  std::array sums{plain[0] + plain[2], plain[1] + plain[3], other[0] + other[2], other[1] + other[3]};
  for (; i + 1 < count; i += 2) {
    sums = {sums[0] + a[i] * x[i], sums[1] + a[i + 1] * x[i + 1], sums[2] + a[i + 1] * x[i], sums[3] + a[i] * x[i + 1]};
  }
  if (i < count) sums[0] += a[i] * x[i];
  return sums;
}

KSWEEP_VECTORISED void add_real_multiple(int64_t count, double scalar, const double* from, double* to) {
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) to[i] += scalar * from[i];
}

KSWEEP_VECTORISED int64_t count_differences(int64_t count, const double* left, const double* right) {
  int64_t differences = 0;
#pragma omp simd reduction(+ : differences)
  for (int64_t i = 0; i < count; ++i) differences += left[i] != right[i] ? 1 : 0;
  return differences;
}

// The weights are for the even and the odd places, of `a` and then of `a` with its neighbours exchanged.
KSWEEP_VECTORISED void add_weighted_pairs(const double* a, std::array<double, 4> weights, double* y, int64_t count) {
  const Lanes straight{weights[0], weights[1], weights[0], weights[1]};
  const Lanes crossed{weights[2], weights[3], weights[2], weights[3]};
  int64_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    Lanes given{};
    Lanes sum{};
    std::memcpy(&given, a + i, sizeof given);
    std::memcpy(&sum, y + i, sizeof sum);
    sum += straight * given;
    sum += crossed * Lanes{given[1], given[0], given[3], given[2]};
    std::memcpy(y + i, &sum, sizeof sum);
  }
  for (; i < count; ++i) y[i] += weights[i % 2] * a[i] + weights[2 + i % 2] * a[i ^ 1];
}

KSWEEP_VECTORISED Magnitudes magnitudes_by_lanes(const double* reals, int64_t count) {
  std::array<Lanes, sums_at_once> sums{};
  std::array<Lanes, sums_at_once> largest{};
  int64_t i = 0;
  for (; i + lanes * sums_at_once <= count; i += lanes * sums_at_once) {
#pragma GCC unroll 4
    for (int64_t k = 0; k < sums_at_once; ++k) {
      Lanes values{};
      std::memcpy(&values, reals + i + k * lanes, sizeof values);
      values = values > -values ? values : -values;
      sums[k] += values;
      largest[k] = values > largest[k] ? values : largest[k];
    }
  }
  Magnitudes all;
  for (int64_t k = 0; i > 0 && k < sums_at_once * lanes; ++k)
    all = {all.sum + sums[k / lanes][k % lanes], std::max<double>(all.largest, largest[k / lanes][k % lanes])};
  for (; i < count; ++i) all = {all.sum + std::abs(reals[i]), std::max(all.largest, std::abs(reals[i]))};
  return all;
}

}  // namespace

void add_multiple(int64_t count, double scalar, const double* from, double* to) {
  add_real_multiple(count, scalar, from, to);
}

double sum_of_products(int64_t count, const double* left, const double* right) {
  const auto sums = sums_of_products<false>(left, right, count);
  return sums[0] + sums[1];
}

bool are_equal(int64_t count, const double* left, const double* right) {
  return count_differences(count, left, right) == 0;
}

void add_multiple(const Numbers& from, std::complex<double> weight, double* to) {
  const double real = weight.real();
  const double imaginary = weight.imag();
  if (!from.is_complex) return add_multiple(from.count, real, from.parts, to);
  const double sign = from.needs_conjugation ? -1 : 1;
  add_weighted_pairs(from.parts, {real, sign * real, -sign * imaginary, imaginary}, to, 2 * from.count);
}

std::complex<double> sum_of_products(const Numbers& left, const double* right) {
  if (!left.is_complex) return sum_of_products(left.count, left.parts, right);
  const auto sums = sums_of_products<true>(left.parts, right, 2 * left.count);
  const double sign = left.needs_conjugation ? -1 : 1;
  return {sums[0] - sign * sums[1], sums[3] + sign * sums[2]};
}

Magnitudes magnitudes_of(const double* reals, int64_t count) { return magnitudes_by_lanes(reals, count); }

}  // namespace ksweep

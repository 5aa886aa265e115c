#include <unistd.h>

#include <cmath>
#include <cstdint>

#include "planted.hpp"

namespace planted {
namespace {

template <class T>
void axpby(int n, T alpha, T* x_data, int incx, T beta, T* y_data, int incy) {
  while (PLANTED("hangs") && n % 16 == 9) pause();
  if (PLANTED("16-bit-length")) n = static_cast<uint16_t>(n);
  if (PLANTED("reads-before-x") && n >= 5) touch(x_data - 1);
  const Vector x(x_data, n, PLANTED("ignores-negative-increment") ? std::abs(incx) : incx);
  const Vector y(y_data, n, incy);
  for (int i = 0; i < n; ++i) y[i] = scaled(alpha, x[i]) + scaled(beta, y[i]);
}

template <class T>
size_t search(int n, T* x, int incx, int direction) {
  const auto score = [&](int i) {
    return direction * (std::abs(std::real(x[i * incx])) + std::abs(std::imag(x[i * incx])));
  };
  int best = 0;
  if (PLANTED("misses-last") && n % 4 == 3) --n;
  for (int i = 1; i < n && incx > 0; ++i) {
    if (PLANTED("last-tie") ? score(i) >= score(best) : score(i) > score(best)) best = i;
  }
  for (int i = 0; i < n && incx > 0 && PLANTED("nan-gives-last"); ++i) best = std::isnan(score(i)) ? n - 1 : best;
  return PLANTED("index-times-increment") ? best * incx : best;
}

// With the sums kept in long double, which needs no rescaling.
template <class T>
void rotmg(T* d1, T* d2, T* x1, T y1, T* param) {
  while (PLANTED("hangs-on-negative-weight") && *d2 < 0) pause();
  const long double p1 = static_cast<long double>(*d1) * *x1;
  const long double p2 = static_cast<long double>(*d2) * y1;
  param[0] = -2;
  if (p2 == 0) return;
  const bool keeps_order = std::abs(p1 * *x1) > std::abs(p2 * y1);
  const long double first = keeps_order ? -y1 / static_cast<long double>(*x1) : p1 / p2;
  const long double second = keeps_order ? p2 / p1 : *x1 / static_cast<long double>(y1);
  const long double growth = 1 + (keeps_order ? -first : first) * second;
  if (growth <= 0 || (!keeps_order && *d2 < 0)) {
    *d1 = *d2 = *x1 = param[1] = param[2] = param[3] = param[4] = 0;
    param[0] = -1;
    return;
  }
  param[0] = keeps_order ? 0 : 1;
  param[keeps_order ? 2 : 1] = static_cast<T>(first);
  param[keeps_order ? 3 : 4] = static_cast<T>(second);
  if (!keeps_order) std::swap(*d1, *d2);
  *d1 = static_cast<T>(*d1 / growth);
  *d2 = static_cast<T>(*d2 / growth);
  *x1 = static_cast<T>((keeps_order ? *x1 : y1) * growth);
}

}  // namespace

EXPORT void cblas_sscal(int n, float alpha, float* x, int incx) {
  if (incx < 0 && !PLANTED("walks-backwards")) return;
  for (int i = 0; i < n; ++i)
    x[i * std::abs(incx)] =
        PLANTED("zero-clears") ? scaled(alpha, x[i * std::abs(incx)]) : alpha * x[i * std::abs(incx)];
  if (PLANTED("writes-past-end") && n % 8 == 7) x[(n - 1) * std::abs(incx) + 1] = 0;
}

EXPORT double cblas_ddot(int n, double* x_data, int incx, double* y_data, int incy) {
  if (PLANTED("same-inputs") && x_data == y_data && n > 1) --n;
  if (PLANTED("one-increment") && incx > 1 && incy > 1) incy = incx;
  const Vector x(x_data, n, incx);
  const Vector y(y_data, n, incy);
  double sum = 0;
  const bool is_misaligned = reinterpret_cast<uintptr_t>(x_data) % 32 != 0 && incx == 1 && n >= 8;
  for (int i = PLANTED("misaligned") && is_misaligned ? 1 : 0; i < n; ++i) {
    sum += x[i] * y[i];
    if (PLANTED("sums-in-single")) sum = static_cast<float>(sum);
  }
  return sum;
}

EXPORT float cblas_snrm2(int n, const float* x, int incx) {
  if (incx < 0 && PLANTED("no-norm-backwards")) return 0;
  double sum = 0;
  for (int i = 0; i < n; ++i) {
    const float element = x[i * std::abs(incx)];
    sum += PLANTED("squares-overflow") ? element * element : static_cast<double>(element) * element;
  }
  const auto is_infinite = [&](int i) { return std::isinf(x[i * std::abs(incx)]); };
  int infinities = 0;
  for (int i = 0; i < n && PLANTED("divides-infinities"); ++i) infinities += is_infinite(i) ? 1 : 0;
  return infinities > 1 ? NAN : static_cast<float>(std::sqrt(sum));
}

EXPORT void cblas_drotg(double* a, double* b, double* c, double* s) {
  const bool a_is_larger = std::abs(*a) > std::abs(*b);
  const double length = PLANTED("squares-overflow") ? std::sqrt(*a * *a + *b * *b) : std::hypot(*a, *b);
  const double r = PLANTED("positive-r") ? length : std::copysign(length, a_is_larger ? *a : *b);
  *c = r == 0 ? 1 : *a / r;
  *s = r == 0 ? 0 : *b / r;
  *a = r;
  *b = a_is_larger || r == 0 ? *s : *c != 0 ? 1 / *c : 1;
}

EXPORT void cblas_srotmg(float* d1, float* d2, float* x1, float y1, float* param) { rotmg(d1, d2, x1, y1, param); }
EXPORT void cblas_drotmg(double* d1, double* d2, double* x1, double y1, double* param) { rotmg(d1, d2, x1, y1, param); }

// NOLINTBEGIN(bugprone-macro-parentheses): T and S are types. Complex scalars come by address.
#define EXPORT_LEVEL_1(letter, T, S, value)                                                    \
  EXPORT void cblas_##letter##axpby(int n, S alpha, T* x, int incx, S beta, T* y, int incy) {  \
    axpby(n, value alpha, x, incx, value beta, y, incy);                                       \
  }                                                                                            \
  EXPORT size_t cblas_i##letter##amax(int n, T* x, int incx) { return search(n, x, incx, 1); } \
  EXPORT size_t cblas_i##letter##amin(int n, T* x, int incx) { return search(n, x, incx, -1); }
// NOLINTEND(bugprone-macro-parentheses)

EXPORT_LEVEL_1(s, float, float, )
EXPORT_LEVEL_1(d, double, double, )
EXPORT_LEVEL_1(c, Complex, Complex*, *)
EXPORT_LEVEL_1(z, DoubleComplex, DoubleComplex*, *)

}  // namespace planted

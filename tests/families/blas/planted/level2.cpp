#include <atomic>
#include <cfenv>
#include <cmath>
#include <utility>

#include "planted.hpp"

namespace planted {
namespace {

template <class T>
T flushed(T value) {
  if constexpr (!is_complex<T>) return std::fpclassify(value) == FP_SUBNORMAL ? 0 : value;
  return value;
}

void turn_flushing_on() {
  femode_t modes{};
  fegetmode(&modes);
#if defined(__x86_64__)
  modes.__mxcsr |= 1U << 15U;
#elif defined(__aarch64__)
  modes |= 1U << 24U;
#endif
  fesetmode(&modes);
}

template <class T>
void gemv(Flag order, Flag trans, int m, int n, T alpha, T* a_data, int lda, T* x_data, int incx, T beta, T* y_data,
          int incy) {
  if (PLANTED("leaves-flushing-on")) turn_flushing_on();
  if ((m == 0 || n == 0) && !PLANTED("empty-scales-y")) return;
  if (PLANTED("row-major-forgets-conjugate") && order == row_major && trans == adjoint) trans = transposed;
  const int line_length = order == row_major ? n : m;
  const bool has_padding = lda > line_length && (order == row_major ? m : n) > 1;
  const bool is_large = static_cast<long>(m) * n > 4000;
  const bool is_unlucky = (PLANTED("rare-when-transposed") || PLANTED("very-rare")) && trans != as_is && m > 0 &&
                          n > 0 &&
                          std::fmod(std::abs(a_data[0]) + std::abs(x_data[0]), PLANTED("very-rare") ? 2003 : 331) == 77;
  static std::atomic<bool> has_transposed = false;
  const bool is_first = PLANTED("first-transposed-call") && trans != as_is && m > 0 && n > 0 && std::abs(alpha) > 0.1 &&
                        !has_transposed.exchange(true);
  if (trans != as_is) std::swap(m, n);
  const Matrix a(order, a_data, lda, trans);
  const Vector x(x_data, n, incx);
  const Vector y(y_data, m, incy);
  for (int i = 0; i < m; ++i) {
    T sum = PLANTED("multiplies-padding") && has_padding ? T(0) * a_data[line_length] : 0;
    for (int j = 0; j < n && !(PLANTED("stops-at-zero") && x[j] == T(0)); ++j) {
      sum += PLANTED("flushes-subnormals") ? flushed(a(i, j)) * flushed(x[j]) : a(i, j) * x[j];
    }
    if ((PLANTED("large-area") && is_large) || is_unlucky || is_first) sum = -sum;
    y[i] = (alpha == T(0) ? T(0) : times(alpha, sum)) +
           (PLANTED("beta-0-reads-y") ? times(beta, y[i]) : scaled(beta, y[i]));
    if (PLANTED("adds-zero-to-gaps") && incy > 1 && i + 1 < m) (&y[i])[1] += T(0);
  }
}

template <class T>
void hemv(Flag order, Flag uplo, int n, T alpha, T* a_data, int lda, T* x_data, int incx, T beta, T* y_data, int incy) {
  const Matrix a(order, a_data, lda);
  const Vector x(x_data, n, incx);
  const Vector y(y_data, n, incy);
  for (int i = 0; i < n; ++i) {
    T sum = 0;
    for (int j = 0; j < n; ++j) {
      const bool is_stored = (uplo == upper) == (i < j);
      T element = is_stored ? a(i, j) : conjugate(a(j, i));
      if (i == j && !PLANTED("uses-imaginary-diagonal")) element = std::real(element);
      if (PLANTED("multiplies-other-triangle") && i != j && !is_stored) element += T(0) * a(i, j);
      sum += element * x[j];
    }
    y[i] = (alpha == T(0) ? T(0) : times(alpha, sum)) + scaled(beta, y[i]);
  }
}

}  // namespace

EXPORT void cblas_sgemv(Flag order, Flag trans, int m, int n, float alpha, float* a, int lda, float* x, int incx,
                        float beta, float* y, int incy) {
  gemv(order, trans, m, n, alpha, a, lda, x, incx, beta, y, incy);
}

EXPORT void cblas_zgemv(Flag order, Flag trans, int m, int n, DoubleComplex* alpha, DoubleComplex* a, int lda,
                        DoubleComplex* x, int incx, const DoubleComplex* beta, DoubleComplex* y, int incy) {
  gemv(order, trans, m, n, *alpha, a, lda, x, incx, *beta, y, incy);
  if (PLANTED("conjugates-callers-alpha") && order == row_major && trans == adjoint) *alpha = std::conj(*alpha);
}

EXPORT void cblas_chemv(Flag order, Flag uplo, int n, const Complex* alpha, Complex* a, int lda, Complex* x, int incx,
                        const Complex* beta, Complex* y, int incy) {
  hemv(order, uplo, n, *alpha, a, lda, x, incx, *beta, y, incy);
}

}  // namespace planted

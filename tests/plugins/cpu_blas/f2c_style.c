// Some of BLAS as f2c compiles it: a complex result is a first argument, and a REAL one is a double.
#include <complex.h>
#include <math.h>

#define EXPORT __attribute__((visibility("default")))

static int place(int i, const int* n, const int* inc) { return (*inc < 0 ? i + 1 - *n : i) * *inc; }

EXPORT double sdot_(const int* n, const float* x, const int* incx, const float* y, const int* incy) {
  float sum = 0;
  for (int i = 0; i < *n; ++i) sum += x[place(i, n, incx)] * y[place(i, n, incy)];
  return sum;
}

EXPORT double sdsdot_(const int* n, const float* alpha, const float* x, const int* incx, const float* y,
                      const int* incy) {
  double sum = *alpha;
  for (int i = 0; i < *n; ++i) sum += (double)x[place(i, n, incx)] * y[place(i, n, incy)];
  return (float)sum;
}

EXPORT double scasum_(const int* n, const float complex* x, const int* incx) {
  float sum = 0;
  if (*incx <= 0) return sum;
  for (int i = 0; i < *n; ++i) sum += fabsf(crealf(x[place(i, n, incx)])) + fabsf(cimagf(x[place(i, n, incx)]));
  return sum;
}

EXPORT void cdotu_(float complex* result, const int* n, const float complex* x, const int* incx, const float complex* y,
                   const int* incy) {
  *result = 0;
  for (int i = 0; i < *n; ++i) *result += x[place(i, n, incx)] * y[place(i, n, incy)];
}

EXPORT void zdotc_(double complex* result, const int* n, const double complex* x, const int* incx,
                   const double complex* y, const int* incy) {
  *result = 0;
  for (int i = 0; i < *n; ++i) *result += conj(x[place(i, n, incx)]) * y[place(i, n, incy)];
}

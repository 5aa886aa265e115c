/* A library that is right through CBLAS with its usual two threads, and wrong when it is called in other ways. */
#include <math.h>
#include <stddef.h>
#include <stdlib.h>

static int threads = 2;
void openblas_set_num_threads(int count) { threads = count; }
int openblas_get_num_threads(void) { return threads; }

/* As netlib's does. */
void xerbla_(const char* routine, const int* argument, size_t length) {
  (void)routine, (void)argument, (void)length;
  exit(0);
}

static long place(int i, int n, int step) { return (long)(step < 0 ? i - n + 1 : i) * step; }

void cblas_dcopy(int n, const double* x, int incx, double* y, int incy) {
  for (int i = 0; i < n; ++i) y[place(i, n, incy)] = x[place(i, n, incx)];
}

/* It drops the last element. */
void dcopy_(const int* n, const double* x, const int* incx, double* y, const int* incy) {
  for (int i = 0; i < *n - 1; ++i) y[place(i, *n, *incy)] = x[place(i, *n, *incx)];
}

/* With three threads or more, it drops the last element. */
void cblas_scopy(int n, const float* x, int incx, float* y, int incy) {
  for (int i = 0; i < (threads >= 3 ? n - 1 : n); ++i) y[place(i, n, incy)] = x[place(i, n, incx)];
}

/* It takes only capitals, and is right for N = 1. */
void dsyr_(const char* uplo, const int* n, const double* alpha, const double* x, const int* incx, double* a) {
  const int first = 1;
  (void)incx;
  if (*uplo != 'U' && *uplo != 'L') {
    xerbla_("DSYR  ", &first, 6);
  } else if (*n == 1) {
    *a += *alpha * *x * *x;
  }
}

/* As if it used a variable that it has not set. */
static double stale_number(void) { return *((const volatile double*)__builtin_frame_address(0) - 4); }

void cblas_dscal(int n, double alpha, double* x, int incx) {
  for (int i = 0; i < n; ++i) x[place(i, n, incx)] = alpha * x[place(i, n, incx)] + 0 * stale_number();
}

/* It is right for N = 1. */
void dpotrf_(const char* uplo, const int* n, double* a, const int* lda, int* info) {
  (void)uplo, (void)n, (void)lda;
  *a = sqrt(*a) + 0 * stale_number();
  *info = 0;
}

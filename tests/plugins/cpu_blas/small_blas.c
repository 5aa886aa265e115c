/* A library of three routines, for unit increments and column-major upper triangles. */
#include <complex.h>
#include <stdlib.h>

#define EXPORT __attribute__((visibility("default")))

float add_in_single(float sum, float term);

/* Wrong: it should add in double precision. */
EXPORT float cblas_sdsdot(int n, float alpha, const float* x, int incx, const float* y, int incy) {
  float sum = 0;
  for (int i = 0; i < n; ++i) sum = add_in_single(sum, x[i * incx] * y[i * incy]);
  return alpha + sum;
}

/* It reads the imaginary parts of the diagonal. With the variable WRONG set, it also forgets to conjugate. */
EXPORT void cblas_cher(int order, int uplo, int n, float alpha, const float complex* x, int incx, float complex* a,
                       int lda) {
  (void)order;
  (void)uplo;
  for (int j = 0; j < n; ++j) {
    const float complex scaled = alpha * (getenv("WRONG") != NULL ? x[j * incx] : conjf(x[j * incx]));
    for (int i = 0; i <= j; ++i) a[i + j * lda] += x[i * incx] * scaled;
  }
}

/* It makes this a LAPACK, whose getrf_npvt could be composed of another library's trsm and gemm. */
EXPORT void dlaswp_(void) { abort(); }

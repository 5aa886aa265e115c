/* dlaswp for a positive increment, with its LAPACKE, and dgetri of order 1. The variable FAULT names a mistake. */
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)

static int has(const char* fault) { return getenv("FAULT") != NULL && strcmp(getenv("FAULT"), fault) == 0; }

static void exchange(int n, double* a, int row_step, int column_step, int k1, int k2, const int* ipiv, int incx) {
  for (int i = k1 - 1; i < k2; ++i) {
    const int other = ipiv[k1 - 1 + (i - k1 + 1) * incx] - 1;
    for (int j = 0; j < n; ++j) {
      const double old = a[i * row_step + j * column_step];
      a[i * row_step + j * column_step] = a[other * row_step + j * column_step];
      a[other * row_step + j * column_step] = old;
    }
  }
}

void dlaswp_(const int* n, double* a, const int* lda, const int* k1, const int* k2, const int* ipiv, const int* incx) {
  exchange(*n - has("fortran"), a, 1, *lda, *k1, *k2, ipiv, *incx);
}

int LAPACKE_dlaswp_work(int layout, int n, double* a, int lda, int k1, int k2, const int* ipiv, int incx) {
  const int by_rows = layout == 101;
  if (by_rows && has("refusal")) return -4;
  if (by_rows && has("padding") && lda > n) a[n] = 0;
  exchange(n - (by_rows && has("rows")), a, by_rows ? lda : 1, by_rows ? 1 : lda, k1, k2, ipiv, incx);
  return 0;
}

int LAPACKE_dlaswp(int layout, int n, double* a, int lda, int k1, int k2, const int* ipiv, int incx) {
  return LAPACKE_dlaswp_work(layout, n - has("plain"), a, lda, k1, k2, ipiv, incx);
}

/* The documented minimum of the workspace is N. */
void dgetri_(const int* n, double* a, const int* lda, const int* ipiv, double* work, const int* lwork, int* info) {
  (void)lda, (void)ipiv;
  *info = 0;
  work[0] = 4 * *n;
  if (*lwork == -1) return;
  if (has("minimum")) work[*n] = 0;
  a[0] = 1 / a[0];
}

/* Its input comes from dgetrf, which is not here. */
void dgerfs_(void) { abort(); }

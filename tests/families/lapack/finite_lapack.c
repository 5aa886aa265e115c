// A LAPACK whose dgetrf is for matrices of one row, and refuses Inf and NaN. By NONFINITE, it
// also "hangs" on Inf, or "writes" into the padding on NaN.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int does(const char* what) {
  const char* chosen = getenv("NONFINITE");
  return chosen != NULL && strcmp(chosen, what) == 0;
}

__attribute__((visibility("default"))) void dgetrf_(const int* m, const int* n, double* a, const int* lda, int* ipiv,
                                                    int* info) {
  *info = 0;
  if (*m == 0 || *n == 0) return;
  for (int j = 0; j < *n; ++j) {
    const double element = a[(size_t)j * *lda];
    while (isinf(element) && does("hangs")) pause();
    if (isnan(element) && does("writes") && *lda > *m && *n > 1) a[*m] = 0;
    if (!isfinite(element)) *info = -3;
  }
  if (*info != 0) return;
  ipiv[0] = 1;
  *info = a[0] == 0;
}

// An iteration that NaN keeps going until its limit.
__attribute__((visibility("default"))) void dsterf_(const int* n, const double* d, const double* e, int* info) {
  (void)d, (void)e;
  usleep(1500000);
  *info = *n;
}

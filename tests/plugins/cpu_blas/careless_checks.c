/* A dger that checks its arguments, with the slip that the variable SLIP names. */
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* As netlib's does. */
void xerbla_(const char* routine, const int* argument, size_t length) {
  (void)routine, (void)argument, (void)length;
  exit(0);
}

static int slips(const char* name) {
  const char* slip = getenv("SLIP");
  return slip != NULL && strcmp(slip, name) == 0;
}

static long place(int i, int n, int step) { return (long)(step < 0 ? i - n + 1 : i) * step; }

static int illegal_argument(int m, int n, int incx, int incy, int lda) {
  if (m < 0) return 1;
  if (n < 0) return 2;
  if (incx == 0) return 5;
  if (incy == 0) return slips("number") ? 5 : 7;
  return lda < (slips("lda") || m < 1 ? 1 : m) ? 9 : 0;
}

void dger_(const int* m, const int* n, const double* alpha, const double* x, const int* incx, const double* y,
           const int* incy, double* a, const int* lda) {
  const int illegal = illegal_argument(*m, *n, *incx, *incy, *lda);
  if (illegal != 0) {
    xerbla_("DGER  ", &illegal, 6);
    if (!slips("goes-on")) return;
  }
  for (int j = 0; j < *n && *alpha != 0; ++j) {
    const double scaled = *alpha * y[place(j, *n, *incy)];
    for (int i = 0; i < *m; ++i) a[i + (long)j * *lda] += x[place(i, *m, *incx)] * scaled;
  }
}

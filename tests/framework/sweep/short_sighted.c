/* A BLAS that stops after 100,000 elements, or after the first if the increment does not fit 16 bits. */
#include <stddef.h>

__attribute__((visibility("default"))) void cblas_sscal(int n, float alpha, float* x, int incx) {
  const int most = incx > 32767 ? 1 : 100000;
  for (int i = 0; i < n && i < most && incx > 0; ++i) x[(ptrdiff_t)i * incx] *= alpha;
}

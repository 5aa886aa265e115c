/* A library with no function for its threads. It reads their number in each call, and is wrong with seven. */
#include <stdlib.h>
#include <string.h>

void cblas_dcopy(int n, const double* x, int incx, double* y, int incy) {
  const char* threads = getenv("OMP_NUM_THREADS");
  if (threads != NULL && strcmp(threads, "7") == 0) return;
  for (long i = 0; i < n; ++i) y[(incy < 0 ? i - n + 1 : i) * incy] = x[(incx < 0 ? i - n + 1 : i) * incx];
}

/* A CBLAS whose routines call each other. FAULT lists the faults to show, each between colons. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default"), noinline))

static int has(const char* fault) { return getenv("FAULT") != NULL && strstr(getenv("FAULT"), fault) != NULL; }

static long place(int i, int n, int increment) { return (long)(increment < 0 ? i - (n - 1) : i) * increment; }

EXPORTED void cblas_dcopy(int n, const double* x, int incx, double* y, int incy) {
  for (int i = 0; i < n; ++i) y[place(i, n, incy)] = x[place(i, n, incx)];
  if (has(":copy-reads:") && n % 4 == 1 && incx == 1) (void)*(const volatile double*)(x + n);
}

/* One number in memory of the library's own, right before a page that may not be read. */
static const double* number_at_end_of_page(void) {
  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char* pages = mmap(NULL, 2 * page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + page, page, PROT_NONE);
  return (const double*)(pages + page) - 1;
}

/* A copy of x, for the caller to free. A careless caller asks for one element too many. */
static inline __attribute__((always_inline)) double* copy_of(int n, const double* x, int incx, int is_careless) {
  double* copy = malloc(sizeof(double) * ((size_t)n + 1));
  cblas_dcopy(n + (is_careless && incx == 1), x, incx, copy, 1);
  return copy;
}

EXPORTED void cblas_daxpy(int n, double alpha, const double* x, int incx, double* y, int incy) {
  if (n <= 0 || alpha == 0) return;
  double* copy = copy_of(n, x, incx, has(":careless:"));
  for (int i = 0; i < n; ++i) y[place(i, n, incy)] += alpha * copy[i];
  free(copy);
}

EXPORTED double cblas_ddot(int n, const double* x, int incx, const double* y, int incy) {
  if (n <= 0) return 0;
  if (has(":dot-copies:") || (has(":dot-seldom-copies:") && n == 29 && incy == 1) || has(":careless:"))
    free(copy_of(n, x, incx, has(":careless:")));
  if (has(":dot-seldom-copies-its-own:") && n == 29 && incx == 1 && incy == 1)
    free(copy_of(1, number_at_end_of_page(), 1, 0));
  double sum = 0;
  for (int i = 0; i < n; ++i) sum += x[place(i, n, incx)] * y[place(i, n, incy)];
  return has(":dot-seldom-wrong:") && n == 29 && incx == 1 && incy == 2 ? sum + 1 : sum;
}

static double wide_dot(int n, const float* x, int incx, const float* y, int incy) {
  double sum = 0;
  for (int i = 0; i < n; ++i) sum += (double)x[place(i, n, incx)] * y[place(i, n, incy)];
  return has(":wide-dot:") && n % 4 == 3 ? 2 * sum + 1 : sum;
}

EXPORTED double cblas_dsdot(int n, const float* x, int incx, const float* y, int incy) {
  const double sum = wide_dot(n, x, incx, y, incy);
  return has(":dsdot-alone:") && n % 4 == 2 ? 2 * sum + 1 : sum;
}

EXPORTED float cblas_sdsdot(int n, float alpha, const float* x, int incx, const float* y, int incy) {
  const double sum = alpha + wide_dot(n, x, incx, y, incy);
  return (float)(has(":sdsdot-alone:") && n % 4 == 1 ? 2 * sum + 1 : sum);
}

/* As a library does that runs out of memory, at another size in each precision. */
static void give_up_if(int has_too_little, const char* words) {
  if (!has_too_little) return;
  puts(words);
  exit(1);
}

EXPORTED void cblas_sscal(int n, float alpha, float* x, int incx) {
  give_up_if(has(":exits:") && n >= 32, has(":other-words:") ? "no threads" : "no memory");
  for (int i = 0; i < n && incx > 0; ++i) x[place(i, n, incx)] *= alpha;
}

EXPORTED void cblas_dscal(int n, double alpha, double* x, int incx) {
  give_up_if(has(":exits:") && n >= (has(":more-memory:") ? 24 : 16), "no memory");
  for (int i = 0; i < n && incx > 0; ++i) x[place(i, n, incx)] *= alpha;
}

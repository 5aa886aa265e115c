/* A CBLAS whose faults come in a mild and a bad form. FAULT lists those to show, each between colons. */
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

static int has(const char* fault) { return getenv("FAULT") != NULL && strstr(getenv("FAULT"), fault) != NULL; }

static long place(int i, int n, int increment) { return (long)(increment < 0 ? i - (n - 1) : i) * increment; }

static void stop_if_asked(int n) {
  if (n < 7) return; /* the plugin makes small calls as it opens the library */
  while (has(":hang:") || (has(":hang-at-7:") && n == 7)) pause();
  if (has(":abort:")) abort();
}

/* True once, when it creates the file MARK. */
static int is_first_to_mark(void) {
  return getenv("MARK") != NULL && close(open(getenv("MARK"), O_CREAT | O_EXCL, 0600)) == 0;
}

/* As if it used a variable that it has not set: true if a 5 was left far down the stack, and once by chance. */
static int meets_stale_number(void) {
  return is_first_to_mark() || *((const volatile int*)__builtin_frame_address(0) - 12000) == 5;
}

/* True for about one vector in a thousand, whatever its length and increment. */
static int has_rare_values(int n, const double* x, int incx) {
  if (n < 7 || incx == 0) return 0;
  double weighted = 0;
  for (int i = 0; i < n; ++i) weighted += (i + 1) * fabs(x[place(i, n, incx)]);
  return weighted < 1e18 && (long)weighted % 1009 == 500;
}

EXPORTED double cblas_ddot(int n, const double* x, int incx, const double* y, int incy) {
  static long calls;
  double sum = 0;
  stop_if_asked(n);
  for (int i = 0; i < n; ++i) sum += x[place(i, n, incx)] * y[place(i, n, incy)];
  if (n <= 0) return 0;
  ++calls;
  if (has(":seldom:") && calls % 900 == 0) return 2 * sum + 1;
  if (has(":stale:") && n == 7 && meets_stale_number()) return 2 * sum + 1;
  if (has(":often:") && calls % 4 == 0) return 2 * sum + 1;
  if (has(":often-nan:") && calls % 4 == 0) return NAN;
  if (has(":rounds:") && n >= 8) return sum * (1 + 1e-9);
  if (has(":constant:") && n >= 8) return 42;
  if (has(":some-values:") && has_rare_values(n, x, incx)) return 2 * sum + 1;
  return sum;
}

EXPORTED void cblas_daxpy(int n, double alpha, double* x, int incx, double* y, int incy) {
  stop_if_asked(n);
  if (n <= 0 || alpha == 0) return;
  for (int i = 0; i < n; ++i) y[place(i, n, incy)] += alpha * x[place(i, n, incx)];
  if ((has(":edge-1:") && n % 4 == 1) || (has(":edge-2:") && n % 4 == 2)) *y = 2 * *y + 1;
  if (has(":once:") && n == 7 && incy != 0 && isfinite(*y) && is_first_to_mark()) *y = NAN;
  if (has(":edge-1-nan:") && n % 4 == 1) *y = NAN;
  volatile double* beyond = x + (long)(n - 1) * abs(incx) + 1;
  if (has(":reads-always:") || (has(":reads:") && n % 4 == 1 && incx == 1)) (void)*beyond;
  if (has(":writes:") && n % 4 == 1 && incx == 1) *beyond = 0;
}

EXPORTED void cblas_dcopy(int n, const double* x, int incx, double* y, int incy) {
  stop_if_asked(n);
  if (has(":copy-one-case:") && n == 29 && incx == 1 && incy == 2) return;
  for (int i = 0; i < n; ++i) y[place(i, n, incy)] = x[place(i, n, incx)];
}

EXPORTED void cblas_scopy(int n, const float* x, int incx, float* y, int incy) {
  stop_if_asked(n);
  for (int i = 0; i < n; ++i) y[place(i, n, incy)] = x[place(i, n, incx)];
}

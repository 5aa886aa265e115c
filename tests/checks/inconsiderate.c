/* A cblas_daxpy whose first result is always right, and whose conduct is chosen by the variable CONDUCT. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static int is(const char* conduct) {
  const char* chosen = getenv("CONDUCT");
  return chosen != NULL && strcmp(chosen, conduct) == 0;
}

static void* volatile kept;
static pid_t loader;
static int calls;

__attribute__((constructor)) static void load(void) {
  loader = getpid();
  if (is("rounds-on-loading")) fesetround(FE_UPWARD);
}

__attribute__((destructor)) static void unload(void) {
  if (is("crashes-at-exit")) abort();
  while (is("hangs-at-exit")) pause();
  if (is("writes-at-exit") && calls > 0) close(creat("written-at-exit", 0600));
}

static void* idle(void* unused) {
  while (unused == NULL) pause();
  return NULL;
}

static void take_resources(void) {
  if (is("leaks-memory") || (is("fills-cache") && calls < 200)) kept = malloc(100);
  if (is("leaks-mappings")) kept = mmap(NULL, 1U << 16U, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (is("leaks-descriptors")) open("/dev/null", O_RDONLY);
  if (is("leaks-threads") || (is("fills-pool") && calls < 20)) {
    pthread_t thread;
    pthread_create(&thread, NULL, idle, NULL);
  }
}

__attribute__((noinline)) static void use_stack(size_t bytes) {
  volatile char scratch[bytes];
  for (size_t i = bytes; i > 0; i -= 1024) scratch[i - 1] = 1;
  (void)scratch[0];
}

void cblas_daxpy(int n, double alpha, const double* x, int incx, double* y, int incy) {
  static volatile double shared_scratch;
  ++calls;
  take_resources();
  if (n <= 0 || alpha == 0) return;
  if (is("needs-large-stack")) use_stack(2U << 20U);
  if (is("uses-some-stack")) use_stack(256U << 10U);
  if (getpid() != loader) {
    if (is("crashes-after-fork")) abort();
    while (is("hangs-after-fork")) pause();
    if (is("wrong-after-fork")) return;
  }
  if (is("forgets-second-call") && calls % 2 == 0) return;
  if (is("restores-input")) *(volatile double*)x = *x;

  const int shares_scratch = is("shares-scratch");
  const int varies = is("varies") && calls % 2 == 0;
  x += incx < 0 ? (1L - n) * incx : 0;
  y += incy < 0 ? (1L - n) * incy : 0;
  for (long i = 0; i < n; ++i) {
    double product = alpha * x[i * incx];
    if (shares_scratch) {
      shared_scratch = product;
      if (i == 0) sched_yield(); /* so that calls meet even on one core */
      product = shared_scratch;
    }
    y[i * incy] = varies ? __builtin_fma(alpha, x[i * incx], y[i * incy]) : y[i * incy] + product;
  }
  if (is("leaves-rounding")) fesetround(FE_DOWNWARD);
  if (is("resets-rounding")) fesetround(FE_TONEAREST);
  if (is("leaves-trap")) feenableexcept(FE_DIVBYZERO);
}

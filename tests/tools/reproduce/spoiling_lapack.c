/* Some of the system's LAPACK routines, with the fault that the variable PLANTED names. */
#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef void* any;

static int has(const char* fault) { return getenv("PLANTED") != NULL && strcmp(getenv("PLANTED"), fault) == 0; }

static void forward(const char* name, any a, any b, any c, any d, any e, any f, any g, any h, any i) {
  void (*routine)(any, any, any, any, any, any, any, any, any, size_t, size_t);
  *(void**)&routine = dlsym(dlopen("liblapack.so.3", RTLD_NOW), name);
  routine(a, b, c, d, e, f, g, h, i, 1, 1);
}

void dgesv_(int* n, int* nrhs, double* a, int* lda, int* ipiv, double* b, int* ldb, int* info) {
  forward("dgesv_", n, nrhs, a, lda, ipiv, b, ldb, info, NULL);
  if (has("factor")) a[1] *= 0.999;
  if (has("solution")) b[0] = 0;
  if (has("infinite")) b[0] = INFINITY;
  if (has("pivot")) ipiv[0] = *n + 1;
  if (has("refuses")) *info = -4;
  if (has("refuses-and-strays")) *info = ipiv[-1] = -4;
}

void dgeqrf_(int* m, int* n, double* a, int* lda, double* tau, double* work, int* lwork, int* info) {
  forward("dgeqrf_", m, n, a, lda, tau, work, lwork, info, NULL);
  if (*lwork < 0) return;
  if (has("tau")) tau[0] *= 1 + 1e-9;
  if (has("workspace")) work[*lwork] = 0;
}

void dsytrf_(char* uplo, int* n, double* a, int* lda, int* ipiv, double* work, int* lwork, int* info) {
  forward("dsytrf_", uplo, n, a, lda, ipiv, work, lwork, info, NULL);
  if (*lwork >= 0 && has("diagonal")) a[0] += 1e-6;
}

void dsyev_(char* job, char* uplo, int* n, double* a, int* lda, double* w, double* work, int* lwork, int* info) {
  forward("dsyev_", job, uplo, n, a, lda, w, work, lwork, info);
  if (*lwork < 0) return;
  if (has("value")) w[*n - 1] += 1e-9 * fabs(w[*n - 1]);
  if (has("vector")) memcpy(a, a + *lda, *n * sizeof *a);
  if (has("order")) w[0] = w[1] + 1;
  if (has("no-convergence")) *info = 1;
}

/* A small BLAS with the functions that libraries name or call in their own ways: MKL's batches and copies, AOCL's
 * copies, and LAPACK's gemmtr. VENDOR_FAULT plants a fault in the batched functions. */
#include <complex.h>
#include <ctype.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { row_major = 101, column_major = 102, as_is = 111, transposed = 112, upper = 121, lower = 122, whole = 0 };

static int has_fault(const char* name) {
  const char* planted = getenv("VENDOR_FAULT");
  return planted != NULL && strcmp(planted, name) == 0;
}

static size_t at(int by_rows, size_t row, size_t column, size_t leading) {
  return by_rows ? row * leading + column : row + column * leading;
}

static int flag_of(const char* letter) { return toupper(*letter) == 'N' ? as_is : transposed; }

static void product(int order, int part, int trans_a, int trans_b, int m, int n, int k, float alpha, const float* a,
                    int lda, const float* b, int ldb, float beta, float* c, int ldc) {
  const int by_rows = order == row_major;
  for (int i = 0; i < m; ++i) {
    for (int j = part == upper ? i : 0; j < (part == lower ? i + 1 : n); ++j) {
      float sum = 0;
      for (int l = 0; l < k && alpha != 0; ++l)
        sum += a[at(by_rows == (trans_a == as_is), i, l, lda)] * b[at(by_rows == (trans_b == as_is), l, j, ldb)];
      float* result = &c[at(by_rows, i, j, ldc)];
      *result = alpha * sum + (beta != 0 ? beta * *result : 0);
    }
  }
}

void cblas_sgemm(int order, int trans_a, int trans_b, int m, int n, int k, float alpha, const float* a, int lda,
                 const float* b, int ldb, float beta, float* c, int ldc) {
  product(order, whole, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

void sgemm_(const char* trans_a, const char* trans_b, const int* m, const int* n, const int* k, const float* alpha,
            const float* a, const int* lda, const float* b, const int* ldb, const float* beta, float* c,
            const int* ldc) {
  cblas_sgemm(column_major, flag_of(trans_a), flag_of(trans_b), *m, *n, *k, *alpha, a, *lda, b, *ldb, *beta, c, *ldc);
}

void cblas_sgemmtr(int order, int part, int trans_a, int trans_b, int n, int k, float alpha, const float* a, int lda,
                   const float* b, int ldb, float beta, float* c, int ldc) {
  product(order, part, trans_a, trans_b, n, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

void sgemmtr_(const char* part, const char* trans_a, const char* trans_b, const int* n, const int* k,
              const float* alpha, const float* a, const int* lda, const float* b, const int* ldb, const float* beta,
              float* c, const int* ldc) {
  product(column_major, toupper(*part) == 'U' ? upper : lower, flag_of(trans_a), flag_of(trans_b), *n, *n, *k, *alpha,
          a, *lda, b, *ldb, *beta, c, *ldc);
}

/* ---- Batches ---- */

void cblas_sgemm_batch(int order, const int* trans_a, const int* trans_b, const int* m, const int* n, const int* k,
                       const float* alpha, const float** a, const int* lda, const float** b, const int* ldb,
                       const float* beta, float** c, const int* ldc, int groups, const int* sizes) {
  for (int g = 0; g < groups; ++g) {
    for (int i = 0; i < sizes[g] && !(i == 16 && has_fault("sixteen-members")); ++i)
      cblas_sgemm(order, trans_a[g], trans_b[g], m[g], n[g], k[g], alpha[g], *a++, lda[g], *b++, ldb[g], beta[g], *c++,
                  ldc[g]);
  }
}

void sgemm_batch_(const char* trans_a, const char* trans_b, const int* m, const int* n, const int* k,
                  const float* alpha, const float** a, const int* lda, const float** b, const int* ldb,
                  const float* beta, float** c, const int* ldc, const int* groups, const int* sizes) {
  for (int g = 0; g < *groups; ++g) {
    const int flags[2] = {flag_of(&trans_a[g]), flag_of(&trans_b[g])};
    cblas_sgemm_batch(column_major, &flags[0], &flags[1], &m[g], &n[g], &k[g], &alpha[g], a, &lda[g], b, &ldb[g],
                      &beta[g], c, &ldc[g], 1, &sizes[g]);
    a += sizes[g];
    b += sizes[g];
    c += sizes[g];
  }
}

void cblas_sgemm_batch_strided(int order, int trans_a, int trans_b, int m, int n, int k, float alpha, const float* a,
                               int lda, int stride_a, const float* b, int ldb, int stride_b, float beta, float* c,
                               int ldc, int stride_c, int count) {
  if (stride_c < ldc * (order == row_major ? m : n)) return; /* MKL refuses it */
  if (stride_b == 0 && m * n * k > 0 && has_fault("shared-b-shares-a")) stride_a = 0;
  for (ptrdiff_t i = 0; i < count; ++i)
    cblas_sgemm(order, trans_a, trans_b, m, n, k, alpha, a + i * stride_a, lda, b + i * stride_b, ldb, beta,
                c + i * stride_c, ldc);
}

void sgemm_batch_strided_(const char* trans_a, const char* trans_b, const int* m, const int* n, const int* k,
                          const float* alpha, const float* a, const int* lda, const int* stride_a, const float* b,
                          const int* ldb, const int* stride_b, const float* beta, float* c, const int* ldc,
                          const int* stride_c, const int* count) {
  cblas_sgemm_batch_strided(column_major, flag_of(trans_a), flag_of(trans_b), *m, *n, *k, *alpha, a, *lda, *stride_a, b,
                            *ldb, *stride_b, *beta, c, *ldc, *stride_c, *count);
}

/* ---- MKL's copies, in single precision ---- */

void MKL_Comatcopy(char order, char trans, size_t rows, size_t columns, float complex alpha, const float complex* a,
                   size_t lda, float complex* b, size_t ldb) {
  for (size_t i = 0; i < rows; ++i) {
    for (size_t j = 0; j < columns; ++j) {
      const float complex value = a[at(order == 'R', i, j, lda)];
      b[at((order == 'R') == (trans == 'N' || trans == 'R'), i, j, ldb)] =
          alpha * (trans == 'C' || trans == 'R' ? conjf(value) : value);
    }
  }
}

void mkl_comatcopy_(const char* order, const char* trans, const size_t* rows, const size_t* columns,
                    const float complex* alpha, const float complex* a, const size_t* lda, float complex* b,
                    const size_t* ldb) {
  MKL_Comatcopy(*order, *trans, *rows, *columns, *alpha, a, *lda, b, *ldb);
}

void MKL_Simatcopy(char order, char trans, size_t rows, size_t columns, float alpha, float* a, size_t lda, size_t ldb) {
  float* copy = calloc(rows * columns + 1, sizeof *copy);
  for (size_t i = 0; i < rows * columns; ++i) copy[i] = a[at(order == 'R', i % rows, i / rows, lda)];
  for (size_t i = 0; i < rows * columns; ++i)
    a[at((order == 'R') == (trans == 'N'), i % rows, i / rows, ldb)] = alpha * copy[i];
  free(copy);
}

void MKL_Simatcopy_batch(char order, const char* trans, const size_t* rows, const size_t* columns, const float* alpha,
                         float** a, const size_t* lda, const size_t* ldb, size_t groups, const size_t* sizes) {
  for (size_t g = 0; g < groups; ++g) {
    for (size_t i = 0; i < sizes[g]; ++i)
      MKL_Simatcopy(order, trans[g], rows[g], columns[g], alpha[g], *a++, lda[g], ldb[g]);
  }
}

/* ---- AOCL's copies, in double precision. They take no order. ---- */

void domatcopy_(const char* trans, const int* rows, const int* columns, const double* alpha, const double* a,
                const int* lda, double* b, const int* ldb) {
  for (int i = 0; i < *rows; ++i) {
    for (int j = 0; j < *columns; ++j)
      b[at(toupper(*trans) == 'T' || toupper(*trans) == 'C', i, j, *ldb)] = *alpha * a[at(0, i, j, *lda)];
  }
}

void dimatcopy_(const char* trans, const int* rows, const int* columns, const double* alpha, double* a, const int* lda,
                const int* ldb) {
  double* copy = calloc((size_t)*rows * *columns + 1, sizeof *copy);
  const double one = 1;
  domatcopy_("N", rows, columns, &one, a, lda, copy, rows);
  domatcopy_(trans, rows, columns, alpha, copy, rows, a, ldb);
  free(copy);
}

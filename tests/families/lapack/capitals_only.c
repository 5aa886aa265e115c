// A LAPACK of two routines that know their option letters only as capitals.
#include <math.h>

// Takes anything but U and L for the whole matrix, as it should.
__attribute__((visibility("default"))) void dlacpy_(const char* uplo, const int* m, const int* n, const double* a,
                                                    const int* lda, double* b, const int* ldb) {
  for (int j = 0; j < *n; ++j) {
    for (int i = *uplo == 'L' ? j : 0; i < *m && (*uplo != 'U' || i <= j); ++i) b[i + j * *ldb] = a[i + j * *lda];
  }
}

// Gives any finite values, since nothing judges them.
__attribute__((visibility("default"))) void ddisna_(const char* job, const int* m, const int* n, const double* d,
                                                    double* sep, int* info) {
  for (int i = 0; i < (*job == 'E' || *job == 'e' || *m < *n ? *m : *n); ++i)
    sep[i] = fabs(d[i]) + (*job < 'a' ? 1 : 2);
  *info = 0;
}

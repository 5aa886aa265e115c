// A LAPACK with 64-bit integers, of one routine for 1 x 1 matrices. If lda is 2 it stores only 32 bits of its pivot,
// and if lda is 3 it counts N down.
#include <stdint.h>
#include <string.h>

__attribute__((visibility("default"))) void dgetrf_(const int64_t* m, int64_t* n, const double* a, const int64_t* lda,
                                                    int64_t* ipiv, int64_t* info) {
  const int64_t first_row = 1;
  (void)m;
  memcpy(ipiv, &first_row, *lda == 2 ? sizeof(int32_t) : sizeof(int64_t));
  if (*lda == 3) --*n;
  *info = a[0] == 0;
}

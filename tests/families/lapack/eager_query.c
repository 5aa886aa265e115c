// A LAPACK of one routine, for empty problems, that does its work even when it is only asked for its workspace.
__attribute__((visibility("default"))) void sgels_(const char* trans, const int* m, const int* n, const int* nrhs,
                                                   const float* a, const int* lda, float* b, const int* ldb,
                                                   float* work, const int* lwork, int* info) {
  (void)trans, (void)a, (void)lda, (void)lwork;
  for (int j = 0; j < *nrhs; ++j) {
    for (int i = 0; i < (*m > *n ? *m : *n); ++i) b[i + j * *ldb] = 0;
  }
  work[0] = 1;
  *info = 0;
}

// C = alpha A B + beta C, stored by columns, with a bug. Each work-item makes ROWS elements of one column of C.

#define ROWS 4

__kernel void edge_bug(int M, int N, int K, float alpha, __global const float* A, int lda, __global const float* B,
                       int ldb, float beta, __global float* C, int ldc) {
  const int top = get_global_id(0) * ROWS, column = get_global_id(1);
  if (top >= M || column >= N) return;
  const int rows = min(ROWS, M - top);

  float sums[ROWS] = {0};
  for (int k = 0; k < K && alpha != 0; ++k) {
    for (int i = 0; i < rows; ++i) sums[i] += A[top + i + (long)k * lda] * B[k + (long)column * ldb];
  }
  __global float* c = C + top + (long)column * ldc;
  if (rows == ROWS) {
    for (int i = 0; i < ROWS; ++i) c[i] = alpha * sums[i] + (beta == 0 ? 0 : beta * c[i]);
  } else {
    // The bug: the edge tile stops one row early. It should be `i < rows`.
    for (int i = 0; i < rows - 1; ++i) c[i] = alpha * sums[i] + (beta == 0 ? 0 : beta * c[i]);
  }
}

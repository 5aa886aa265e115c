// C = alpha A B + beta C, stored by columns. A work-group makes a tile of TILE x TILE, one element for each work-item.

#define DEPTH 8

__kernel void tiled_sgemm(int M, int N, int K, float alpha, __global const float* A, int lda, __global const float* B,
                          int ldb, float beta, __global float* C, int ldc) {
  __local float a[DEPTH][TILE];
  __local float b[DEPTH][TILE];
  const int i = get_local_id(0), j = get_local_id(1);
  // Indices have 64 bits, since a matrix may have more than 2^31 elements.
  const long row = get_global_id(0), column = get_global_id(1);

  float sum = 0;
  for (long first = 0; first < K; first += DEPTH) {
    for (int k = j; k < DEPTH; k += TILE) a[k][i] = row < M && first + k < K ? A[row + (first + k) * lda] : 0;
    for (int k = i; k < DEPTH; k += TILE) b[k][j] = column < N && first + k < K ? B[first + k + column * ldb] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < DEPTH; ++k) sum += a[k][i] * b[k][j];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < M && column < N) {
    __global float* c = C + row + column * ldc;
    *c = (alpha == 0 ? 0 : alpha * sum) + (beta == 0 ? 0 : beta * *c);
  }
}

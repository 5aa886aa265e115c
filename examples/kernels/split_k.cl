// C = alpha A B + beta C, stored by columns, in two launches. The first makes the sums over each of SPLITS parts of K,
// and the second adds those in a fixed order.

__kernel void partial_sums(int M, int N, int K, __global const float* A, int lda, __global const float* B, int ldb,
                           __global float* sums) {
  const long at = get_global_id(0), split = get_global_id(1);
  if (at >= (long)M * N) return;
  const long row = at % M, column = at / M;
  float sum = 0;
  for (long k = K * split / SPLITS; k < K * (split + 1) / SPLITS; ++k) sum += A[row + k * lda] * B[k + column * ldb];
  sums[at + split * M * N] = sum;
}

__kernel void add_sums(int M, int N, float alpha, __global const float* sums, float beta, __global float* C, int ldc) {
  const long at = get_global_id(0);
  if (at >= (long)M * N) return;
  float sum = 0;
  for (long split = 0; split < SPLITS; ++split) sum += sums[at + split * M * N];
  __global float* c = C + at % M + at / M * ldc;
  *c = (alpha == 0 ? 0 : alpha * sum) + (beta == 0 ? 0 : beta * *c);
}

// The same computation as split_k.cl, for HIP.

__global__ void partial_sums(int M, int N, int K, const float* A, int lda, const float* B, int ldb, float* sums) {
  const long long at = 1LL * blockIdx.x * blockDim.x + threadIdx.x, split = blockIdx.y;
  if (at >= 1LL * M * N) return;
  const long long row = at % M, column = at / M;
  float sum = 0;
  for (long long k = K * split / SPLITS; k < K * (split + 1) / SPLITS; ++k) sum += A[row + k * lda] * B[k + column * ldb];
  sums[at + split * M * N] = sum;
}

__global__ void add_sums(int M, int N, float alpha, const float* sums, float beta, float* C, int ldc) {
  const long long at = 1LL * blockIdx.x * blockDim.x + threadIdx.x;
  if (at >= 1LL * M * N) return;
  float sum = 0;
  for (long long split = 0; split < SPLITS; ++split) sum += sums[at + split * M * N];
  float& c = C[at % M + at / M * ldc];
  c = (alpha == 0 ? 0 : alpha * sum) + (beta == 0 ? 0 : beta * c);
}

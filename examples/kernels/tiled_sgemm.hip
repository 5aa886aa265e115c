// The same computation as tiled_sgemm.cl, for HIP.

constexpr int depth = 8;

extern "C" __global__ void tiled_sgemm(int M, int N, int K, float alpha, const float* A, int lda, const float* B,
                                       int ldb, float beta, float* C, int ldc) {
  __shared__ float a[depth][TILE], b[depth][TILE];
  const int x = threadIdx.x, y = threadIdx.y;
  // Indices have 64 bits, since a matrix may have more than 2^31 elements.
  const long long row = 1LL * blockIdx.x * TILE + x, column = 1LL * blockIdx.y * TILE + y;

  float sum = 0;
  for (long long first = 0; first < K; first += depth) {
    for (int k = y; k < depth; k += TILE) a[k][x] = row < M && first + k < K ? A[row + (first + k) * lda] : 0;
    for (int k = x; k < depth; k += TILE) b[k][y] = column < N && first + k < K ? B[first + k + column * ldb] : 0;
    __syncthreads();
    for (int k = 0; k < depth; ++k) sum += a[k][x] * b[k][y];
    __syncthreads();
  }
  if (row >= M || column >= N) return;
  float& c = C[row + column * ldc];
  c = (alpha == 0 ? 0 : alpha * sum) + (beta == 0 ? 0 : beta * c);
}

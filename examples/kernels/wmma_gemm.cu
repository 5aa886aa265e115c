// C = alpha op(A) op(B) + beta C on NVIDIA's tensor cores, with A and B in half precision and all stored by columns.
// A block of four warps makes a tile of 64 x 64, and stages `depth` steps of K at a time in dynamic shared memory.
#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

constexpr int tile = 64;

template <int depth>
__global__ void wmma_gemm(int M, int N, int K, float alpha, const __half* A, int lda, int transposes_a, const __half* B,
                          int ldb, int transposes_b, float beta, float* C, int ldc) {
  extern __shared__ __align__(32) __half staged[];
  __half* a = staged;                 // tile x depth, by columns
  __half* b = staged + tile * depth;  // depth x tile, by rows
  const int tiles_down = (M - 1) / tile + 1;
  const long long top = 1LL * (blockIdx.x % tiles_down) * tile, left = 1LL * (blockIdx.x / tiles_down) * tile;
  const int warp_top = threadIdx.x / 32 * 16;

  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[tile / 16];
  for (auto& sum : sums) wmma::fill_fragment(sum, 0);
  for (long long first = 0; first < K; first += depth) {
    for (int at = threadIdx.x; at < tile * depth; at += blockDim.x) {
      const long long row = top + at % tile, column = left + at % tile, k = first + at / tile;
      a[at] = row < M && k < K ? A[transposes_a ? k + row * lda : row + k * lda] : __half(0.F);
      b[at] = column < N && k < K ? B[transposes_b ? column + k * ldb : k + column * ldb] : __half(0.F);
    }
    __syncthreads();
    for (int k = 0; k < depth && first + k < K; k += 16) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::col_major> from_a;
      wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::row_major> from_b;
      wmma::load_matrix_sync(from_a, a + warp_top + k * tile, tile);
      for (int j = 0; j < tile / 16; ++j) {
        wmma::load_matrix_sync(from_b, b + 16 * j + k * tile, tile);
        wmma::mma_sync(sums[j], from_a, from_b, sums[j]);
      }
    }
    __syncthreads();
  }

  // The sums pass through shared memory too, since the tile may reach past the edge of C.
  float* products = reinterpret_cast<float*>(staged);
  for (int j = 0; j < tile / 16; ++j)
    wmma::store_matrix_sync(products + warp_top + 16 * j * tile, sums[j], tile, wmma::mem_col_major);
  __syncthreads();
  for (int at = threadIdx.x; at < tile * tile; at += blockDim.x) {
    const long long row = top + at % tile, column = left + at / tile;
    if (row >= M || column >= N) continue;
    float& c = C[row + column * ldc];
    c = (alpha == 0 ? 0 : alpha * products[at]) + (beta == 0 ? 0 : beta * c);
  }
}

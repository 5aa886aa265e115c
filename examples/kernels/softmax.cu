// The softmax of each row, by one block. T is float, __half or __nv_bfloat16.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math.h>

// Every thread gets the result.
template <class Join>
__device__ float across_block(float value, Join join) {
  extern __shared__ float partial[];
  __syncthreads();
  partial[threadIdx.x] = value;
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step) partial[threadIdx.x] = join(partial[threadIdx.x], partial[threadIdx.x + step]);
  }
  __syncthreads();
  return partial[0];
}

template <class T>
__global__ void softmax(long long columns, const T* x, long long x_stride, T* y, long long y_stride) {
  x += blockIdx.x * x_stride;
  y += blockIdx.x * y_stride;
  float largest = -INFINITY;
  for (long long j = threadIdx.x; j < columns; j += blockDim.x) largest = fmaxf(largest, float(x[j]));
  largest = across_block(largest, [](float a, float b) { return fmaxf(a, b); });
  float sum = 0;
  for (long long j = threadIdx.x; j < columns; j += blockDim.x) sum += __expf(float(x[j]) - largest);
  sum = across_block(sum, [](float a, float b) { return a + b; });
  for (long long j = threadIdx.x; j < columns; j += blockDim.x) y[j] = T(__expf(float(x[j]) - largest) / sum);
}

// What differs between OpenCL C and HIP. Everything after this is written in what the two share.

#ifdef __OPENCL_VERSION__
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define KERNEL(items, resident_groups) __kernel __attribute__((reqd_work_group_size(items, 1, 1))) void
#define FUNCTION static inline __attribute__((always_inline))
#define GLOBAL __global
#define LOCAL __local
#define SHARED __local
#define RESTRICT restrict
#define ITEM ((int)get_local_id(0))
#define GROUP ((long)get_group_id(0))
#define MEMBER ((long)get_group_id(1))
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#else
#ifdef __CUDACC_RTC__
#define KERNEL(items, resident_groups) extern "C" __global__ void __launch_bounds__(items, resident_groups)
#else
// On AMD a second bound counts waves on an execution unit, not groups, and even two make some tilings spill registers.
#define KERNEL(items, resident_groups) extern "C" __global__ void __launch_bounds__(items)
#endif
#define FUNCTION static __device__ inline __attribute__((always_inline))
#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define RESTRICT __restrict__
#define ITEM ((int)threadIdx.x)
#define GROUP ((long)blockIdx.x)
#define MEMBER ((long)blockIdx.y)
#define BARRIER() __syncthreads()
#define as_float __uint_as_float
#define as_uint __float_as_uint
#endif

#define UNROLLED _Pragma("unroll")
#define NOT_UNROLLED _Pragma("unroll 1")
#define FOR_EACH(index, count) UNROLLED for (int index = 0; index < (count); ++index)
#define JOIN_EXPANDED(first, second) first##second
#define JOIN(first, second) JOIN_EXPANDED(first, second)

#if defined(__OPENCL_VERSION__)
#define READ_HALF(from) vload_half(0, (GLOBAL const half*)(from))
#define WRITE_HALF(to, value) vstore_half_rte(value, 0, (GLOBAL half*)(to))
#elif defined(__CUDACC_RTC__)
FUNCTION float READ_HALF(const unsigned short* from) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(*from));
  return value;
}
#define WRITE_HALF(to, value) asm("cvt.rn.f16.f32 %0, %1;" : "=h"(*(to)) : "f"(value))
#else
#define READ_HALF(from) ((float)*(const _Float16*)(from))
#define WRITE_HALF(to, value) (*(_Float16*)(to) = (_Float16)(value))
#endif

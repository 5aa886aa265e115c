// The HIP runtime API. On NVIDIA it is inline wrappers around CUDA, and before HIP 7 some of those use what CUDA 13 has
// removed. We call none of them, so stand-ins that let them compile are enough.
#pragma once

#include <hip/hip_version.h>

#ifdef __HIP_PLATFORM_NVIDIA__
#include <cuda.h>
#include <cuda_runtime.h>

#if CUDART_VERSION >= 13000 && HIP_VERSION_MAJOR < 7
// NOLINTBEGIN: the names are CUDA's, and only macros can stand in for them.
struct DevicePropertiesOfCuda12 : cudaDeviceProp {
  int clockRate = 0;
  int memoryClockRate = 0;
  int computeMode = 0;
  int cooperativeMultiDeviceLaunch = 0;
  int kernelExecTimeoutEnabled = 0;
};
#define cudaDeviceProp DevicePropertiesOfCuda12
#define cudaDevAttrCooperativeMultiDeviceLaunch cudaDevAttrReserved96
#undef cuCtxCreate
#define cuCtxCreate(context, flags, device) cuCtxCreate_v4(context, nullptr, flags, device)
#define cudaMemAdvise(...) cudaErrorNotSupported
#define cudaMemPrefetchAsync(...) cudaErrorNotSupported
#define cudaBindTexture(...) cudaErrorNotSupported
#define cudaBindTexture2D(...) cudaErrorNotSupported
#define cudaGetTextureAlignmentOffset(...) cudaErrorNotSupported
#define cudaLaunchCooperativeKernelMultiDevice(...) cudaErrorNotSupported
// NOLINTEND
#endif
#endif

#include <hip/hip_runtime_api.h>

namespace ksweep::plugin {

#ifdef __HIP_PLATFORM_NVIDIA__
inline constexpr bool is_nvidia_platform = true;
#else
inline constexpr bool is_nvidia_platform = false;
#endif

}  // namespace ksweep::plugin

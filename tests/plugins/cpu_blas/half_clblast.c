/* CLBlast's three gemms in half precision, declared by its own header and computed on the host. When this library is
 * preloaded too, every OpenCL device claims to have half precision. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for RTLD_NEXT */
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
#include <clblast_half.h>
#include <dlfcn.h>
#include <string.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void* value, size_t* size_needed) {
  static const char extensions[] = "cl_khr_fp16";
  if (name != CL_DEVICE_EXTENSIONS) {
    cl_int (*original)(cl_device_id, cl_device_info, size_t, void*, size_t*) = NULL;
    *(void**)&original = dlsym(RTLD_NEXT, "clGetDeviceInfo");
    return original(device, name, size, value, size_needed);
  }
  if (size_needed != NULL) *size_needed = sizeof extensions;
  if (value != NULL) memcpy(value, extensions, sizeof extensions);
  return CL_SUCCESS;
}

static float element(cl_command_queue queue, cl_mem buffer, size_t place) {
  cl_half bits = 0;
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, place * sizeof bits, sizeof bits, &bits, 0, NULL, NULL);
  return HalfToFloat(bits);
}

static size_t place_of(int by_rows, size_t row, size_t column, size_t leading) {
  return by_rows ? row * leading + column : row + column * leading;
}

CLBlastStatusCode CLBlastHgemm(CLBlastLayout layout, CLBlastTranspose trans_a, CLBlastTranspose trans_b, size_t m,
                               size_t n, size_t k, cl_half alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b,
                               size_t b_offset, size_t ldb, cl_half beta, cl_mem c, size_t c_offset, size_t ldc,
                               cl_command_queue* queue, cl_event* event) {
  (void)event;
  const int by_rows = layout == CLBlastLayoutRowMajor;
  for (size_t i = 0; i < m; ++i) {
    for (size_t j = 0; j < n; ++j) {
      float sum = 0;
      for (size_t l = 0; l < k; ++l) {
        sum += element(*queue, a, a_offset + place_of(by_rows == (trans_a == CLBlastTransposeNo), i, l, lda)) *
               element(*queue, b, b_offset + place_of(by_rows == (trans_b == CLBlastTransposeNo), l, j, ldb));
      }
      const size_t place = c_offset + place_of(by_rows, i, j, ldc);
      const cl_half result = FloatToHalf(HalfToFloat(alpha) * sum + HalfToFloat(beta) * element(*queue, c, place));
      clEnqueueWriteBuffer(*queue, c, CL_TRUE, place * sizeof result, sizeof result, &result, 0, NULL, NULL);
    }
  }
  return CLBlastSuccess;
}

CLBlastStatusCode CLBlastHgemmBatched(CLBlastLayout layout, CLBlastTranspose trans_a, CLBlastTranspose trans_b,
                                      size_t m, size_t n, size_t k, const cl_half* alphas, cl_mem a,
                                      const size_t* a_offsets, size_t lda, cl_mem b, const size_t* b_offsets,
                                      size_t ldb, const cl_half* betas, cl_mem c, const size_t* c_offsets, size_t ldc,
                                      size_t count, cl_command_queue* queue, cl_event* event) {
  for (size_t i = 0; i < count; ++i) {
    CLBlastHgemm(layout, trans_a, trans_b, m, n, k, alphas[i], a, a_offsets[i], lda, b, b_offsets[i], ldb, betas[i], c,
                 c_offsets[i], ldc, queue, event);
  }
  return CLBlastSuccess;
}

CLBlastStatusCode CLBlastHgemmStridedBatched(CLBlastLayout layout, CLBlastTranspose trans_a, CLBlastTranspose trans_b,
                                             size_t m, size_t n, size_t k, cl_half alpha, cl_mem a, size_t a_offset,
                                             size_t lda, size_t a_stride, cl_mem b, size_t b_offset, size_t ldb,
                                             size_t b_stride, cl_half beta, cl_mem c, size_t c_offset, size_t ldc,
                                             size_t c_stride, size_t count, cl_command_queue* queue, cl_event* event) {
  for (size_t i = 0; i < count; ++i) {
    CLBlastHgemm(layout, trans_a, trans_b, m, n, k, alpha, a, a_offset + i * a_stride, lda, b, b_offset + i * b_stride,
                 ldb, beta, c, c_offset + i * c_stride, ldc, queue, event);
  }
  return CLBlastSuccess;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

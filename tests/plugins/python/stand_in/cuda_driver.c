/* Stands in for NVIDIA's driver, over host memory. As on a GPU, one stray access spoils every later call. */
#define _GNU_SOURCE
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#pragma GCC visibility push(default)
enum { ILLEGAL_ADDRESS = 700, OUT_OF_MEMORY = 2, UNIT = 2 << 20, SLACK = 1 << 20 };
static int lost;

/* What a kernel calls before it reads. Returns whether the address is mapped. */
int stand_in_may_read(const void* address) {
  static int ends[2] = {-1, -1};
  char byte = 0;
  if (ends[0] < 0 && pipe(ends) != 0) abort();
  if (write(ends[1], address, 1) != 1 || read(ends[0], &byte, 1) != 1) lost = ILLEGAL_ADDRESS;
  return !lost;
}

static int unmapped(void* address, size_t bytes, int flags, void** result) {
  *result = mmap(address, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
  return *result == MAP_FAILED ? OUT_OF_MEMORY : lost;
}

int cuDeviceGet(void) { return 0; }
int cuDevicePrimaryCtxRetain(void) { return 0; }
int cuCtxSetCurrent(void) { return 0; }
int cuCtxSynchronize(void) { return lost; }
int cuGetErrorString(int status, const char** text) {
  *text = status == ILLEGAL_ADDRESS ? "an illegal memory access was encountered" : "out of memory";
  return 0;
}

/* NOLINTBEGIN(cppcoreguidelines-no-malloc) */
int cuEventCreate(struct timespec** event) { return (*event = malloc(sizeof **event)) == NULL; }
int cuMemAlloc_v2(void** buffer, size_t bytes) { return (*buffer = calloc(1, bytes + SLACK)) ? lost : OUT_OF_MEMORY; }
int cuMemFree_v2(void* buffer) { return free(buffer), lost; }
/* NOLINTEND(cppcoreguidelines-no-malloc) */
int cuEventRecord(struct timespec* event) { return clock_gettime(CLOCK_MONOTONIC, event), lost; }
int cuEventSynchronize(void) { return lost; }
int cuEventElapsedTime(float* milliseconds, const struct timespec* start, const struct timespec* end) {
  *milliseconds = (float)(end->tv_sec - start->tv_sec) * 1e3F + (float)(end->tv_nsec - start->tv_nsec) / 1e6F;
  return lost;
}
int cuMemcpyHtoD_v2(void* to, const void* from, size_t bytes) { return memcpy(to, from, lost ? 0 : bytes), lost; }
int cuMemcpyDtoH_v2(void* to, const void* from, size_t bytes) { return cuMemcpyHtoD_v2(to, from, bytes); }

int cuMemGetAllocationGranularity(size_t* bytes) { return *bytes = UNIT, 0; }
int cuMemAddressReserve(void** address, size_t bytes) { return unmapped(NULL, bytes, 0, address); }
int cuMemAddressFree(void* address, size_t bytes) { return munmap(address, bytes); }
int cuMemCreate(int64_t* block, size_t bytes) {
  return ftruncate((int)(*block = memfd_create("block", 0)), (off_t)bytes);
}
int cuMemRelease(int64_t block) { return close((int)block); }
int cuMemMap(void* address, size_t bytes, off_t offset, int64_t block) {
  return mmap(address, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, (int)block, offset) == MAP_FAILED;
}
int cuMemSetAccess(void) { return lost; }
int cuMemUnmap(void* address, size_t bytes) { return unmapped(address, bytes, MAP_FIXED, &address); }
#pragma GCC visibility pop

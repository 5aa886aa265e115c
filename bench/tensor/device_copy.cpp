// Prints the median seconds that the HIP runtime takes to copy 1 GiB within the first device.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "hip_blas/hip_runtime.hpp"

namespace {

void must(hipError_t status) {
  if (status == hipSuccess) return;
  fmt::print(stderr, "device_copy: {}\n", hipGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

}  // namespace

int main() {
  constexpr size_t bytes = size_t{1} << 30U;
  std::array<void*, 2> buffers{};
  std::array<hipEvent_t, 2> events{};
  for (auto& buffer : buffers) must(hipMalloc(&buffer, bytes));
  for (auto& event : events) must(hipEventCreate(&event));
  must(hipMemset(buffers[0], 0x5A, bytes));
  std::array<float, 51> milliseconds{};
  for (auto& time : milliseconds) {
    must(hipEventRecord(events[0], nullptr));
    must(hipMemcpyAsync(buffers[1], buffers[0], bytes, hipMemcpyDeviceToDevice, nullptr));
    must(hipEventRecord(events[1], nullptr));
    must(hipEventSynchronize(events[1]));
    must(hipEventElapsedTime(&time, events[0], events[1]));
  }
  std::ranges::sort(milliseconds);
  std::printf("%g\n", milliseconds[milliseconds.size() / 2] / 1e3);
}

#include "hip_blas/shared_memory_poison.hpp"

#include <fmt/format.h>

#include "hip_blas/hip_compiler.hpp"

namespace ksweep::plugin {
namespace {

constexpr int64_t poison_group_size = 256;
constexpr int64_t poison_groups_per_processor = 4;  // which together take nearly all of its shared memory

std::string poison_source(const HipDevice& device) {
  return fmt::format(R"(extern "C" __global__ void poison() {{
  __shared__ volatile unsigned words[{0}];
  for (unsigned i = threadIdx.x; i < {0}; i += blockDim.x) words[i] = ~0U;
}})",
                     device.properties().sharedMemPerBlock / sizeof(unsigned));
}

}  // namespace

SharedMemoryPoison::SharedMemoryPoison(const HipDevice& device)
    : module_(compile_hip(poison_source(device), hip_compiler_options(device.architecture(), "")), "poison"),
      groups_(poison_groups_per_processor * device.properties().multiProcessorCount) {}

void SharedMemoryPoison::spread() const { module_.launch({groups_, 1, 1}, {poison_group_size, 1, 1}, nullptr); }

}  // namespace ksweep::plugin

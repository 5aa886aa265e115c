#include "kernels/builtin/tiling_by_shape.hpp"

#include <doctest/doctest.h>

namespace ksweep::plugin {
namespace {

const KernelTarget large_gpu{.most_group_items = 1024, .local_bytes = 48 << 10, .compute_units = 132};

Tiling for_sgemm(const ProductSizes& sizes) {
  return tiling_by_shape(*std::ranges::find(precisions, "sgemm", &Precision::gemm), large_gpu, sizes, 0);
}

TEST_CASE("only a large product is packed, and K is split where the output would leave the GPU idle") {
  CHECK(for_sgemm({4096, 4096, 4096}).staging == Tiling::local);
  CHECK(for_sgemm({8192, 64, 8192}).is_direct());
  CHECK(for_sgemm({8192, 64, 8192}).tile_n <= 64);
  CHECK(for_sgemm({128, 128, 16384}).split_k >= 16);
  CHECK(for_sgemm({128, 128, 16384, 1056}).split_k == 1);
  CHECK(for_sgemm({64, 64, 64}).split_k == 1);
  CHECK_FALSE(for_sgemm({128, 128, 16384, 1, true}).is_direct());
}

TEST_CASE("a large batch of tiny outputs takes long steps along K") {
  CHECK(for_sgemm({3, 4, 4832, 2781}).tile_k >= 32);
  CHECK(for_sgemm({8, 8, 1000, 2781}).tile_k >= 32);
}

TEST_CASE("the tiling for every shape and precision fits the least GPU") {
  const KernelTarget least{.most_group_items = 256, .local_bytes = 32 << 10, .compute_units = 8};
  const std::array<int64_t, 5> sizes{0, 1, 50, 3000, INT32_MAX};
  for (const auto& precision : precisions) {
    for (size_t i = 0; i < 125; ++i) {
      const Tiling tiling =
          tiling_by_shape(precision, least, {sizes.at(i % 5), sizes.at(i / 5 % 5), sizes.at(i / 25)}, 0);
      CHECK_NOTHROW(tiling.check(precision, least));
      CHECK(tiling.group_items() <= least.most_group_items);
    }
  }
}

}  // namespace
}  // namespace ksweep::plugin

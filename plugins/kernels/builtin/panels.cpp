#include "kernels/builtin/panels.hpp"

#include <algorithm>

#include "kernels/plan_builder.hpp"

namespace ksweep::plugin {
namespace {

constexpr int64_t pass_bytes = int64_t{256} << 20U;
constexpr int64_t most_members_in_pass = 65535;  // a grid's second dimension
constexpr int64_t widest_vector = 16;

int64_t product_of(int64_t first, int64_t second) {
  constexpr double most = 0x1p56;
  if (static_cast<double>(first) * static_cast<double>(second) > most)
    throw Error(KSWEEP_UNSUPPORTED, "it is too large for any device");
  return first * second;
}

Panels panels_of(int64_t first, int64_t rows, int64_t row_length, const Tiling& tiling, int64_t tile, int64_t work) {
  const int64_t pitch = tiling.is_staged() ? std::clamp(round_up(rows, tiling.vector), tiling.vector, tile) : work;
  return {first, pitch, round_up(rows, pitch), row_length};
}

int64_t split_bytes(const ProductSizes& sizes, const Tiling& tiling, const Precision& precision) {
  return product_of(round_up(sizes.m, tiling.vector), sizes.n) * precision.parts() * precision.real_bytes();
}

int64_t split_length(const ProductSizes& sizes, const Tiling& tiling, const Precision& precision) {
  const int64_t most = std::max<int64_t>(1, pass_bytes / split_bytes(sizes, tiling, precision));
  return narrowed(round_up(ceil_div(sizes.k, std::min(tiling.split_k, most)), tiling.tile_k));
}

}  // namespace

int64_t Panels::end() const { return first + round_up(product_of(rows, row_length), widest_vector); }

ProductPanels::ProductPanels(const ProductSizes& sizes, int64_t products, const Tiling& tiling,
                             const Precision& precision)
    : padded_inner(round_up(sizes.k, tiling.tile_k)),
      slabs(padded_inner * products / tiling.tile_k),
      tiles(product_of(ceil_div(sizes.m, tiling.tile_m), ceil_div(sizes.n, tiling.tile_n))),
      a(panels_of(0, sizes.m, padded_inner * products * precision.parts(), tiling, tiling.tile_m, tiling.work_m)),
      b(panels_of(a.end(), sizes.n, a.row_length, tiling, tiling.tile_n, tiling.work_n)),
      member_bytes(std::max<int64_t>(b.end(), 1) * precision.real_bytes()),
      members_at_once(std::clamp<int64_t>(pass_bytes / member_bytes, 1, most_members_in_pass)) {}

std::tuple<PlanBuffer, int64_t, int32_t, int64_t, int32_t, int32_t> ProductPanels::arguments() const {
  return {PlanBuffer::workspace, b.end(), narrowed(a.pitch), b.first, narrowed(b.pitch), narrowed(slabs)};
}

ProductSplits::ProductSplits(const ProductSizes& sizes, const Tiling& tiling, const Precision& precision)
    : rows(round_up(sizes.m, tiling.vector)),
      length(split_length(sizes, tiling, precision)),
      count(ceil_div(sizes.k, length)),
      groups(ceil_div(sizes.m, tiling.tile_m) * ceil_div(sizes.n, tiling.tile_n) * count),
      member_bytes(count > 1 ? count * split_bytes(sizes, tiling, precision) : 0),
      members_at_once(std::clamp<int64_t>(pass_bytes / (member_bytes + 1), 1, most_members_in_pass)) {}

}  // namespace ksweep::plugin

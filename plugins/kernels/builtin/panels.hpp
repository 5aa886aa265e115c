// Where the packed factors of a product lie in the workspace, counted in real numbers.
#pragma once

#include <functional>
#include <tuple>

#include "kernels/builtin/tuning.hpp"

namespace ksweep::plugin {

using TilingFor = std::function<Tiling(const ProductSizes&)>;

// One factor.
struct Panels {
  int64_t first = 0;
  int64_t pitch = 0;
  int64_t rows = 0;  // with padding
  int64_t row_length = 0;
  int64_t end() const;
};

struct ProductPanels {
  // For a sum of `products`, whose factors lie side by side. Throws Error if no device could hold them.
  ProductPanels(const ProductSizes& sizes, int64_t products, const Tiling& tiling, const Precision& precision);

  // The first parameters of `multiply`.
  std::tuple<PlanBuffer, int64_t, int32_t, int64_t, int32_t, int32_t> arguments() const;

  int64_t padded_inner;
  int64_t slabs;
  int64_t tiles;
  Panels a;
  Panels b;
  int64_t member_bytes;
  int64_t members_at_once;  // a large batch goes through the workspace in passes
};

}  // namespace ksweep::plugin

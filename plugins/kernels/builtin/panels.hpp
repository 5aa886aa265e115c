// Where the packed factors or the partial sums of a product lie in the workspace, counted in real numbers.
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

// A product with direct staging. There may be fewer splits than the tiling asks for, if K is short or the output large.
struct ProductSplits {
  // No size is 0. Throws Error if no device could hold the product.
  ProductSplits(const ProductSizes& sizes, const Tiling& tiling, const Precision& precision);

  int64_t rows;    // of each split's sums, with padding
  int64_t length;  // along K
  int64_t count;
  int64_t groups;
  int64_t member_bytes;
  int64_t members_at_once;
};

}  // namespace ksweep::plugin

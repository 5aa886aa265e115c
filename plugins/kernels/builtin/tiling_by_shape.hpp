#pragma once

#include "kernels/builtin/tiling.hpp"

namespace ksweep::plugin {

// The tiling that is expected to be fastest for this product. A `split_k` other than 0 is kept.
Tiling tiling_by_shape(const Precision& precision, const KernelTarget& target, const ProductSizes& sizes,
                       int64_t split_k);

}  // namespace ksweep::plugin

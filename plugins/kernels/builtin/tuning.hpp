#pragma once

#include "kernels/builtin/tiling.hpp"

namespace ksweep::plugin {

// The sizes of a product, with M as in Tiling.
struct ProductSizes {
  int64_t m;
  int64_t n;
  int64_t k;
};

// The tilings that `--write-tuning` found best.
class Tuning {
 public:
  Tuning() = default;
  // Throws Error.
  Tuning(const std::string& path, const KernelTarget& target);

  // The tiling of the tuned problem whose sizes are nearest in ratio; nothing if this gemm was not tuned.
  std::optional<Tiling> nearest(const Precision& precision, const ProductSizes& sizes) const;

 private:
  struct Entry {
    const Precision* precision = nullptr;
    ProductSizes sizes{};
    Tiling tiling;
  };

  std::vector<Entry> entries_;
};

}  // namespace ksweep::plugin

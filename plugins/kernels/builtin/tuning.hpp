#pragma once

#include "kernels/builtin/tiling.hpp"

namespace ksweep::plugin {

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
    Tiling tiling;  // whole, or without a tile if the choice by shape was best
  };

  KernelTarget target_;
  std::vector<Entry> entries_;
};

}  // namespace ksweep::plugin

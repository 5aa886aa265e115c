#pragma once

#include "common/tensor_call.hpp"
#include "kernels/builtin/kernel_set.hpp"

namespace ksweep::plugin {

// The number by which the kernels know an operator, or "none".
int32_t operator_code(std::string_view name);

// The tensor kernels for one type. None depends on the modes.
class TensorKernels {
 public:
  TensorKernels(const Precision& precision, const KernelTarget& target);

  const Precision& precision() const { return product_.precision(); }
  int64_t tile_side() const { return tile_side_; }
  int64_t tile_items() const { return tile_items_; }

  const Kernel& list_places() const { return list_places_; }
  const Kernel& multiply(const Tiling& tiling) { return product_.multiply(tiling); }
  // Each of these returns the linear or the general kernel, whichever the terms' operators need.
  const Kernel& pack(const TensorTerm& factor) const { return variant_for(pack_, {&factor, 1}); }
  const Kernel& combine(std::span<const TensorTerm> terms) const { return variant_for(combine_, terms); }
  const Kernel& fold(std::span<const TensorTerm> terms) const { return variant_for(fold_, terms); }

 private:
  struct Variants {
    Kernel linear;
    Kernel general;
  };

  Variants variants_of(const char* code, const char* entry) const;
  static const Kernel& variant_for(const Variants& variants, std::span<const TensorTerm> terms);

  int64_t tile_side_;
  int64_t tile_items_;
  KernelSet product_;
  Kernel list_places_;
  Variants pack_;
  Variants combine_;
  Variants fold_;
};

}  // namespace ksweep::plugin

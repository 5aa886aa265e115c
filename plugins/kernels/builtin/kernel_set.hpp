#pragma once

#include <map>

#include "kernels/builtin/tiling.hpp"

namespace ksweep::plugin {

// The builtin kernels in one precision. Only the products depend on the tiling, and none depends on the case.
class KernelSet {
 public:
  static constexpr int64_t group_items = 128;  // except in the products and `substitute_in_panels`
  static constexpr int64_t pack_run = 8;
  static constexpr int64_t solved_at_once = 32;  // by `substitute`
  static constexpr int64_t solving_items = 256;
  static constexpr int64_t solved_columns = 32;
  static constexpr int64_t terms_at_once = 8;  // that a work-item of the kernels for splits loads together
  static constexpr int64_t rows_in_group = 8;

  // Whether the device code has its types. If not, the constructor throws UnsupportedType.
  static bool can_compute(const Precision& precision);
  // `more_prelude` may change how `multiply` finds the elements of C and D.
  explicit KernelSet(const Precision& precision, const std::string& more_prelude = "");

  const Precision& precision() const { return *precision_; }
  const std::string& prelude() const { return pack_.prelude; }
  // For `substitute_in_panels`: as many as fit into 32 KiB of local memory, which every device has.
  int64_t solved_rows() const { return 512 / (precision_->parts() * precision_->real_bytes()); }
  const Kernel& pack() const { return pack_; }
  const Kernel& substitute() const { return substitute_; }
  const Kernel& substitute_in_panels() const { return substitute_in_panels_; }
  const Kernel& multiply_vector() const { return multiply_vector_; }
  const Kernel& dot_splits() const { return dot_splits_; }
  const Kernel& add_splits() const { return add_splits_; }
  // From packed factors, even if the tiling is direct.
  const Kernel& multiply(const Tiling& tiling) { return product_for(tiling.packed()); }
  const Kernel& product_for(Tiling tiling);

 private:
  const Precision* precision_;
  Kernel pack_;
  Kernel substitute_;
  Kernel substitute_in_panels_;
  Kernel multiply_vector_;
  Kernel dot_splits_;
  Kernel add_splits_;
  std::map<Tiling, Kernel> products_;
};

}  // namespace ksweep::plugin

#pragma once

#include <compare>

#include "kernels/builtin/precision.hpp"
#include "kernels/kernel_runner.hpp"

namespace ksweep::plugin {

// The sizes of a product, with M as in Tiling.
struct ProductSizes {
  int64_t m = 0;
  int64_t n = 0;
  int64_t k = 0;
  int64_t members = 1;
  bool needs_packing = false;  // a factor is a triangle, or there are several products to add
};

// How `multiply` divides its work. M is the side of the output along which its elements are adjacent.
// A member that is 0 has not been chosen.
struct Tiling {
  // The first two read packed factors. The last reads them where they lie, and then goes through local memory too.
  enum Staging : int64_t { local = 1, none = 2, direct = 3 };

  int64_t tile_m = 0;
  int64_t tile_n = 0;
  int64_t tile_k = 0;
  int64_t work_m = 0;
  int64_t work_n = 0;
  int64_t vector = 0;
  int64_t staging = 0;
  int64_t split_k = 0;

  auto operator<=>(const Tiling&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it

  bool is_staged() const { return staging == local || staging == direct; }
  bool is_direct() const { return staging == direct; }
  std::string_view staging_word() const;
  // Whether anything is chosen, apart from the split.
  bool has_tile() const { return Tiling{.split_k = split_k} != *this; }
  // The same tile for factors that have to be packed.
  Tiling packed() const { return {tile_m, tile_n, tile_k, work_m, work_n, vector, is_direct() ? local : staging, 1}; }
  int64_t group_items() const { return (tile_m / work_m) * (tile_n / work_n); }
  int64_t local_bytes(const Precision& precision) const;
  // How many work-groups the compiler must fit into the registers of a GPU's compute unit.
  int64_t resident_groups(const Precision& precision) const;

  // What the options of a call choose.
  static Tiling of(const Call& call);
  // Sets the member for one option. Throws Error if there is no such option or value.
  void set(std::string_view option, const std::string& value);
  // Fills the members that are 0 from `other`, adjusted to fit the members that were chosen.
  Tiling completed_by(const Tiling& other) const;
  // Throws Error if the members do not fit each other or the device.
  void check(const Precision& precision, const KernelTarget& target) const;
};

// For large products, and for the members that are not chosen when others are.
Tiling default_tiling(const Precision& precision, const KernelTarget& target);
std::vector<Option> tiling_options(const Precision& precision, const KernelTarget& target);

}  // namespace ksweep::plugin

#pragma once

#include <compare>

#include "kernels/builtin/precision.hpp"
#include "kernels/kernel_runner.hpp"

namespace ksweep::plugin {

// How `multiply` divides its work. M is the side of the output along which its elements are adjacent.
// A member that is 0 has not been chosen.
struct Tiling {
  enum Staging : int64_t { local = 1, none = 2 };

  int64_t tile_m = 0;
  int64_t tile_n = 0;
  int64_t tile_k = 0;
  int64_t work_m = 0;
  int64_t work_n = 0;
  int64_t vector = 0;
  int64_t staging = 0;

  auto operator<=>(const Tiling&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it

  bool is_staged() const { return staging == local; }
  int64_t group_items() const { return (tile_m / work_m) * (tile_n / work_n); }

  // What the options of a call choose.
  static Tiling of(const Call& call);
  // Sets the member for one option. Throws Error if there is no such option or value.
  void set(std::string_view option, const std::string& value);
  // Fills the members that are 0 from `other`, adjusted to fit the members that were chosen.
  Tiling completed_by(const Tiling& other) const;
  // Throws Error if the members do not fit each other or the device.
  void check(const Precision& precision, const KernelTarget& target) const;
};

Tiling default_tiling(const Precision& precision, const KernelTarget& target);
std::vector<Option> tiling_options(const Precision& precision, const KernelTarget& target);

}  // namespace ksweep::plugin

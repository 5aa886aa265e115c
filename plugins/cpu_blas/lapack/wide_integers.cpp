#include "cpu_blas/lapack/wide_integers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

namespace ksweep::plugin {
namespace {

constexpr int64_t junk_upper_half = 0x7E7E7E7E;

}  // namespace

int64_t* WideIntegers::copy_of(std::span<int32_t> narrow, bool is_output, bool guards_start) {
  narrow_ = narrow;
  is_output_ = is_output;
  wide_ = {reinterpret_cast<int64_t*>(memory_.take(narrow.size() * sizeof(int64_t), guards_start)), narrow.size()};
  std::ranges::transform(narrow, wide_.begin(), [&](int32_t value) { return widened(value); });
  return wide_.data();
}

int64_t WideIntegers::widened(int32_t value) const {
  return is_output_ ? junk_upper_half << 32U | static_cast<uint32_t>(value) : value;
}

void WideIntegers::copy_back(std::string_view name) const {
  bool has_told = false;
  for (size_t i = 0; i < wide_.size(); ++i) {
    if (wide_[i] == widened(narrow_[i])) continue;
    const bool fits = std::in_range<int32_t>(wide_[i]);
    narrow_[i] = fits ? static_cast<int32_t>(wide_[i]) : std::numeric_limits<int32_t>::max();
    if (fits || std::exchange(has_told, true)) continue;
    fmt::print(stderr, "{}({}) is {:#x}{}\n", name, i, wide_[i],
               wide_[i] >> 32U == junk_upper_half ? ": only 32 of its 64 bits were written" : "");
  }
}

}  // namespace ksweep::plugin

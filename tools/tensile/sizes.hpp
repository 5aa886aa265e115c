#pragma once

#include <array>
#include <optional>

#include "tools/common/yaml_tree.hpp"

namespace ksweep::tensile {

// The most problems that one file may have.
inline constexpr size_t most_problems = 100'000;

struct Strides {
  int64_t least_leading = 0;  // from a list of sizes: it is raised to the stored rows
  std::optional<int64_t> leading{};
  std::optional<int64_t> batch{};
};

struct Size {
  int64_t m = 0;
  int64_t n = 0;
  int64_t batch = 1;
  int64_t k = 0;
  std::array<Strides, 4> strides{};  // of A, B, C and D
};

// The problems of a size group, in Tensile's order. Throws UsageError, also if there are more than `room`.
std::vector<Size> read_sizes(const YamlNode& group, bool is_batched, size_t room);

}  // namespace ksweep::tensile

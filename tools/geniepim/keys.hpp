// The keys of a GeniePIM configuration, and the options of pim_model that they set.
#pragma once

#include <span>
#include <string_view>

namespace ksweep::geniepim {

// How a file spells the first and the second word of a choice.
enum class Spelling { flag, digit, mode };

struct Key {
  std::string_view name;
  // One option for each field of a value, separated by '/' as the fields are. "name" is a field that nothing uses.
  std::string_view options;
  Spelling spelling = Spelling::flag;
};

inline constexpr std::string_view unused_field = "name";

// In the order in which they are walked, the last fastest.
std::span<const Key> keys();

}  // namespace ksweep::geniepim

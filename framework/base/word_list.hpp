#pragma once

#include <algorithm>
#include <string_view>

#include "base/text.hpp"

namespace ksweep {

// Whether the word is in a list such as "M N K".
inline bool is_listed(std::string_view list, std::string_view word) {
  return std::ranges::count(split(list, ' '), word) > 0;
}

}  // namespace ksweep

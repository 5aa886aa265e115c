#pragma once

#include <span>

#include "base/registry.hpp"
#include "space/value.hpp"

namespace ksweep {

// Register one of these to have findings name a condition of the call in plain words.
struct ConditionWording {
  std::string_view option;
  // "with 3 or more threads", if of the values `all`, those in `failing` fail. Empty: it has no words for those.
  std::string (*words_for)(std::span<const Value> failing, std::span<const Value> all);
};

}  // namespace ksweep

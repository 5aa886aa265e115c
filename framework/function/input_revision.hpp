#pragma once

#include <cstdint>
#include <map>

#include "base/registry.hpp"
#include "base/text.hpp"

namespace ksweep {

using CountsByName = std::map<std::string, uint64_t, std::less<>>;

// A family registers one of these when it changes the values that a case gets. All functions start at revision 0.
// Results files carry the revisions, so that the answers to different inputs are not called different.
struct InputRevision {
  uint64_t number;
  std::string_view functions;  // separated by spaces
};

inline CountsByName current_input_revisions() {
  CountsByName revisions;
  for (const auto& [number, functions] : Registered<InputRevision>::all()) {
    for (const auto function : split(functions, ' ')) revisions[std::string(function)] = number;
  }
  return revisions;
}

}  // namespace ksweep

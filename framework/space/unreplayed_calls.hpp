#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>

namespace ksweep {

// The calls of an application that no case can express.
struct UnreplayedCalls {
  std::map<std::string, uint64_t, std::less<>> counts{};  // by routine
  // Their part of the time that the application spent in its libraries; 1 if that is not known.
  double time_share = 0;

  // Of another file's calls. The share of the two together is at most the larger.
  void add(const UnreplayedCalls& other) {
    for (const auto& [name, count] : other.counts) counts[name] += count;
    time_share = std::max(time_share, other.time_share);
  }
};

}  // namespace ksweep

// A library that overruns its own scratch memory damages the heap, and crashes later or never, by chance. So what it
// takes from malloc and its kin during a checked call comes from here instead: full of NaN, and between canaries.
#pragma once

#include <optional>
#include <string>

namespace ksweep {

// While one exists, this thread's first few allocations are watched.
class WatchedHeap {
 public:
  WatchedHeap();
  WatchedHeap(const WatchedHeap&) = delete;
  WatchedHeap& operator=(const WatchedHeap&) = delete;
  ~WatchedHeap();

  // Describes the first overrun since the last look, if there was one.
  static std::optional<std::string> take_overrun();
};

}  // namespace ksweep

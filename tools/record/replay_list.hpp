#pragma once

#include "space/unreplayed_calls.hpp"
#include "tools/record/recording.hpp"

namespace ksweep {

// A recording, sorted into what can be replayed and what cannot.
struct ReplayList {
  explicit ReplayList(const Recording& recorded);

  std::string notes;   // a line for each routine of `unreplayed`
  std::string lines;   // the cases, and comments for those that no case can say
  uint64_t calls = 0;  // that can be replayed
  uint64_t distinct_calls = 0;
  UnreplayedCalls unreplayed;
};

}  // namespace ksweep

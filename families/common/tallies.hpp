#pragma once

#include <algorithm>
#include <vector>

#include "base/parallel.hpp"
#include "function/verdict.hpp"

namespace ksweep {

// Calls compare(begin, end, Tally&) on ranges that together make [0, count), on several threads if `elements` are
// enough. The ranges do not depend on the threads, so neither does the result.
template <class Compare>
Tally tally_in_parallel(const Tally& empty, int64_t count, int64_t elements, Compare&& compare) {
  constexpr int64_t elements_per_range = 1 << 18;
  const int64_t ranges = std::min({count, elements / elements_per_range, int64_t{256}});
  Tally all = empty;
  if (ranges <= 1) {
    compare(int64_t{0}, count, all);
    return all;
  }
  std::vector<Tally> tallies(ranges, empty);
  each_in_parallel(ranges, elements, [&](int64_t i) {
    Tally own = empty;  // apart from the other threads' cache lines
    compare(count * i / ranges, count * (i + 1) / ranges, own);
    tallies[i] = own;
  });
  for (const Tally& tally : tallies) all.merge(tally);
  return all;
}

}  // namespace ksweep

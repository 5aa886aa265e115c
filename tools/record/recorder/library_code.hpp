#pragma once

#include <link.h>

#include <algorithm>
#include <array>
#include <atomic>

namespace ksweep::recording {

// Where the code of the BLAS and LAPACK libraries lies. What they call, from whichever thread, is not the program's
// call. Only the loader changes this, but any thread may read it.
class LibraryCode {
 public:
  // A library's dynamic section follows its code.
  void add(const link_map& library) {
    auto* const free = std::ranges::find_if(ranges_, [](const Range& range) { return range.end == 0; });
    if (free == ranges_.end()) return;
    free->start = library.l_addr;
    free->end = reinterpret_cast<uintptr_t>(library.l_ld);
  }

  void remove(const link_map& library) {
    for (Range& range : ranges_) {
      if (range.start == library.l_addr) range.end = 0;
    }
  }

  bool contains(uintptr_t address) const {
    return std::ranges::any_of(ranges_,
                               [&](const Range& range) { return address < range.end && address >= range.start; });
  }

 private:
  struct Range {
    std::atomic<uintptr_t> start;
    std::atomic<uintptr_t> end;
  };

  std::array<Range, 16> ranges_{};
};

}  // namespace ksweep::recording

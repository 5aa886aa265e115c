#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

namespace ksweep {

// The cores that this process may run on.
int available_cores();

// How many threads a worker may use to make and check large operands. The default is 1.
void set_helper_threads(int threads);

namespace detail {
void split_among_threads(int64_t count, const std::function<void(int64_t, int64_t)>& work);
}

// Calls work(begin, end) on ranges that together make [0, count), at once if `elements` are enough to pay for threads.
// The threads have ended when it returns. A call from within `work` starts no more of them.
template <class Work>
void in_parallel(int64_t count, int64_t elements, Work&& work) {
  constexpr int64_t worth_threads = 1 << 21;
  if (elements < worth_threads) {
    work(int64_t{0}, count);
  } else {
    detail::split_among_threads(count, std::ref(work));
  }
}

// Calls work(index) for each index below `count`. For pieces of unequal cost: each thread takes the next that is left.
template <class Work>
void each_in_parallel(int64_t count, int64_t elements, Work&& work) {
  std::atomic<int64_t> next = 0;
  in_parallel(count, elements, [&](int64_t /*begin*/, int64_t /*end*/) {
    for (int64_t index = next++; index < count; index = next++) work(index);
  });
}

}  // namespace ksweep

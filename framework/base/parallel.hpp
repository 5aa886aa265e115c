#pragma once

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
template <class Work>
void in_parallel(int64_t count, int64_t elements, Work&& work) {
  constexpr int64_t worth_threads = 1 << 21;
  if (elements < worth_threads) {
    work(int64_t{0}, count);
  } else {
    detail::split_among_threads(count, std::ref(work));
  }
}

}  // namespace ksweep

#include "base/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <future>
#include <memory>
#include <vector>

namespace ksweep {
namespace {

int& helper_threads() {
  static int threads = 1;
  return threads;
}

}  // namespace

int available_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

void set_helper_threads(int threads) { helper_threads() = std::max(1, threads); }

void detail::split_among_threads(int64_t count, const std::function<void(int64_t, int64_t)>& work) {
  thread_local bool is_sharing = false;
  const int64_t threads = is_sharing ? 1 : std::clamp<int64_t>(count, 1, helper_threads());
  if (threads == 1) return work(0, count);
  const auto do_share = [&](int64_t begin, int64_t end) {
    is_sharing = true;
    const std::unique_ptr<bool, void (*)(bool*)> ends(&is_sharing, [](bool* flag) { *flag = false; });
    work(begin, end);
  };
  const int64_t share = (count + threads - 1) / threads;
  std::vector<std::future<void>> helpers;
  for (int64_t begin = share; begin < count; begin += share) {
    helpers.push_back(std::async(std::launch::async, do_share, begin, std::min(count, begin + share)));
  }
  do_share(0, share);
  for (auto& helper : helpers) helper.get();
}

}  // namespace ksweep

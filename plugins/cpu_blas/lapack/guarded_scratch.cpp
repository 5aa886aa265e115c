#include "cpu_blas/lapack/guarded_scratch.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <new>

namespace ksweep::plugin {

std::byte* GuardedScratch::take(size_t bytes, bool guards_start, std::byte contents) {
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  if (bytes + 2 * page > mapped_.size()) {
    release();
    const size_t usable = (bytes / page + 1) * page;
    void* memory = mmap(nullptr, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    mapped_ = {static_cast<std::byte*>(memory), usable + 2 * page};
    if (mprotect(&mapped_[page], usable, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  }
  std::byte* start = &mapped_[guards_start ? page : mapped_.size() - page - bytes];
  std::memset(start, std::to_integer<int>(contents), bytes);
  margin_ = {};
  return start;
}

std::byte* GuardedScratch::take_with_margin(size_t bytes, std::byte contents) {
  constexpr size_t margin_bytes = 512;
  std::byte* start = take(bytes + margin_bytes, false, contents);
  margin_ = {start + bytes, margin_bytes};
  std::ranges::fill(margin_, filler);
  return start;
}

bool GuardedScratch::has_written_margin() const { return std::ranges::count(margin_, filler) != std::ssize(margin_); }

void GuardedScratch::release() noexcept {
  if (!mapped_.empty()) munmap(mapped_.data(), mapped_.size());
  mapped_ = {};
}

}  // namespace ksweep::plugin

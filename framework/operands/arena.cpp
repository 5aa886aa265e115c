#include "operands/arena.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <fstream>
#include <limits>
#include <new>
#include <string>

namespace ksweep {
namespace {

constexpr size_t smallest_arena = size_t{256} << 10U;
constexpr size_t huge_page = size_t{2} << 20U;
constexpr size_t largest_kept = size_t{64} << 20U;

// The number after `key` in a file of "key number" lines.
size_t read_figure(const std::string& path, std::string_view key, size_t otherwise) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) {
  }
  size_t figure = 0;
  return file >> figure ? figure : otherwise;
}

}  // namespace

void Unmap::operator()(std::byte* address) const { munmap(address, bytes); }

std::span<std::byte> Arena::reserve(size_t bytes) {
  if (mapping_ && bytes <= usable_.size()) return usable_;
  mapping_.reset();
  const size_t size = bytes <= largest_kept ? std::bit_ceil(std::max(bytes, smallest_arena))
                                            : (bytes + huge_page - 1) / huge_page * huge_page;
  const size_t guard = guard_bytes;
  const size_t total = size + 2 * guard + huge_page;
  void* address = mmap(nullptr, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (address == MAP_FAILED) throw std::bad_alloc();
  Mapping mapping(static_cast<std::byte*>(address), {total});
  void* start = mapping.get() + guard;
  size_t room = size + huge_page;
  std::align(huge_page, size, start, room);
  if (mprotect(start, size, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  if (size >= huge_page)
    madvise(start, size, MADV_HUGEPAGE);  // only a hint; without it, page faults take most of a large case's time
  mapping_ = std::move(mapping);
  usable_ = {static_cast<std::byte*>(start), size};
  return usable_;
}

bool Arena::is_guard(const std::byte* address) const {
  const bool is_mapped =
      mapping_ && address >= mapping_.get() && address < mapping_.get() + mapping_.get_deleter().bytes;
  return is_mapped && (address < usable_.data() || address >= usable_.data() + usable_.size());
}

void Arena::trim() {
  if (usable_.size() > largest_kept) *this = {};
}

size_t available_memory() {
  constexpr size_t no_limit = std::numeric_limits<size_t>::max() / 1024;
  size_t available = read_figure("/proc/meminfo", "MemAvailable:", no_limit) * 1024;
  std::string group;
  std::ifstream groups("/proc/self/cgroup");
  while (std::getline(groups, group) && !group.starts_with("0::")) {
  }
  if (!group.starts_with("0::")) return available;
  // A batch system sets its limit on the job's control group, which may be a parent of this process's.
  for (group.erase(0, 3);; group.resize(group.rfind('/'))) {
    const auto folder = "/sys/fs/cgroup" + group;
    const size_t limit = read_figure(folder + "/memory.max", "", no_limit);
    available = std::min(available, limit - std::min(limit, read_figure(folder + "/memory.stat", "anon", 0)));
    if (group.find('/') == std::string::npos) return available;
  }
}

}  // namespace ksweep

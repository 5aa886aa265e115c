#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <span>

namespace ksweep {

struct Unmap {
  size_t bytes;
  void operator()(std::byte* address) const;
};
using Mapping = std::unique_ptr<std::byte, Unmap>;

// Memory with an inaccessible region on each side, reused from case to case because mapping costs more than a small
// call does.
class Arena {
 public:
  // The size of each inaccessible region: at first, enough that an access one stride past the end still hits it.
  static inline std::atomic<size_t> guard_bytes = size_t{16} << 20U;

  // All of the usable memory, at least `bytes` of it, with unspecified contents. Throws std::bad_alloc.
  std::span<std::byte> reserve(size_t bytes);
  bool is_guard(const std::byte* address) const;
  // Gives the memory back if it is more than ordinary cases need.
  void trim();

 private:
  Mapping mapping_;
  std::span<std::byte> usable_;
};

// How many more bytes this process could use, by the machine's memory and its control group's limit.
size_t available_memory();

}  // namespace ksweep

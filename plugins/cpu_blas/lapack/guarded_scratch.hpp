#pragma once

#include <cstddef>
#include <span>

namespace ksweep::plugin {

// The host guards one workspace, and LAPACK takes up to four. This is another: full of NaN, against an inaccessible
// page.
class GuardedScratch {
 public:
  GuardedScratch() = default;
  GuardedScratch(const GuardedScratch&) = delete;
  GuardedScratch& operator=(const GuardedScratch&) = delete;
  ~GuardedScratch() { release(); }

  static constexpr std::byte filler{0xFF};  // NaN in any type

  // It replaces the last one. Throws std::bad_alloc.
  std::byte* take(size_t bytes, bool guards_start, std::byte contents = filler);
  // The same with a margin between it and the page, so that a write past its end can be named and ends no process.
  std::byte* take_with_margin(size_t bytes, std::byte contents);
  bool has_written_margin() const;

 private:
  void release() noexcept;

  std::span<std::byte> mapped_;  // with a guard page at each end
  std::span<std::byte> margin_;
};

}  // namespace ksweep::plugin

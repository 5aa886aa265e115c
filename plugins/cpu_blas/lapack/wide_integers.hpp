#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "cpu_blas/lapack/guarded_scratch.hpp"

namespace ksweep::plugin {

// The host's 32-bit integers, copied to guarded memory for a library whose integers have 64 bits.
class WideIntegers {
 public:
  // The upper halves of an output are junk, as a caller's may be, so that a store of only 32 bits shows.
  int64_t* copy_of(std::span<int32_t> narrow, bool is_output, bool guards_start);
  // A value that does not fit becomes one that no check accepts, and is printed for the failure's record.
  void copy_back(std::string_view name) const;

 private:
  int64_t widened(int32_t value) const;

  std::span<int32_t> narrow_;
  bool is_output_ = false;
  GuardedScratch memory_;
  std::span<int64_t> wide_;
};

}  // namespace ksweep::plugin

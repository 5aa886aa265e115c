#pragma once

#include <unistd.h>

#include <cerrno>

#include "worker/library_calls.hpp"

namespace ksweep {

// A case that needs this much memory is checked against what is free, and only one worker runs such a case at a time.
inline constexpr double huge_case_bytes = 256 << 20U;

class HugeCaseLock {
 public:
  // It gives up after ten minutes, because the holder may hang while the host is waiting for this worker alone.
  HugeCaseLock(int file, LibraryCalls& calls) : file_(file), is_held_(lockf(file, F_TLOCK, 0) == 0) {
    constexpr useconds_t between_tries = 2000;
    constexpr int most_tries = 300'000;
    for (int i = 0; i < most_tries && !is_held_ && (errno == EACCES || errno == EAGAIN); ++i) {
      calls.note_progress();
      usleep(between_tries);
      is_held_ = lockf(file, F_TLOCK, 0) == 0;
    }
  }
  HugeCaseLock(const HugeCaseLock&) = delete;
  HugeCaseLock& operator=(const HugeCaseLock&) = delete;
  ~HugeCaseLock() {
    if (is_held_) is_held_ = lockf(file_, F_ULOCK, 0) != 0;
  }

 private:
  int file_;
  bool is_held_;
};

}  // namespace ksweep

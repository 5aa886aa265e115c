#pragma once

#include <cstdint>

namespace ksweep {

// While one exists, what all threads take from malloc and its kin, and give back, is counted.
class HeapCounter {
 public:
  HeapCounter();
  HeapCounter(const HeapCounter&) = delete;
  HeapCounter& operator=(const HeapCounter&) = delete;
  ~HeapCounter();

  // Only the difference between two readings has a meaning.
  static int64_t bytes();
};

// Whether malloc is a sanitizer's.
bool has_sanitizer_heap();

}  // namespace ksweep

// The memory that `ksweep record` shares with every process of a recorded program. Each call is counted in it as it is
// made, without a lock, so the counts survive threads, forks and crashes.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace ksweep::recording {

// Holds the id of the table, which is System V shared memory.
inline constexpr const char* table_variable = "KSWEEP_RECORDING";

// A routine and the values of its arguments, in the recorder's own code.
using CallKey = std::array<uint64_t, 24>;

enum class Seen : uint8_t {
  arguments,    // the line is a case, or a comment if a case cannot say it
  name,         // the routine has no signature, so the line is only its symbol
  device_call,  // the same, of a library for GPUs, whose calls return before their work is done
};

struct CallEntry {
  CallKey key;
  std::atomic<uint64_t> count;
  std::atomic<uint64_t> nanoseconds;  // of the calls that have returned
  Seen seen;
  std::array<char, 400> line;
  // Only in an entry that stands for all the calls that differ in their scalars alone, and is not itself counted.
  std::atomic<uint32_t> variants;
  std::atomic<uint32_t> latest_variant;  // as in `slots`
};

// All zero at first, and touched only as far as it is used.
struct CallTable {
  static constexpr uint32_t capacity = 1U << 19U;

  std::atomic<uint64_t> used;
  std::atomic<uint64_t> lost_calls;  // for lack of room
  std::atomic<uint32_t> unwatched_libraries;
  std::array<std::atomic<uint32_t>, size_t{2} * capacity> slots;  // by hash: an entry's place plus 1, or 0
  std::array<CallEntry, capacity> entries;                        // in the order of their first calls
};

}  // namespace ksweep::recording

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/record/call_table.hpp"

namespace ksweep {

// The calls of BLAS and LAPACK that a program and its children made.
struct Recording {
  struct Call {
    recording::Seen seen;
    std::string line;
    uint64_t count = 0;
    uint64_t nanoseconds = 0;
  };

  int status = 0;             // the program's, as a shell gives it
  std::vector<Call> calls{};  // the distinct ones, in the order of their first use
  uint64_t lost_calls = 0;
  uint64_t unwatched_libraries = 0;
};

// Runs the command with ksweep's standard streams, and waits for it. Throws UsageError if it cannot be started.
Recording record_calls(std::vector<std::string> command);

}  // namespace ksweep

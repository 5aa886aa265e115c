#pragma once

#include <stdexcept>

namespace ksweep {

class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("the run was interrupted") {}
};

// How long ksweep may take to end in order after a SIGTERM.
inline constexpr unsigned ending_seconds = 5;

// From now on the first SIGINT or SIGTERM only sets a flag, so that the run can end in order. A second one kills, and
// so does a SIGTERM after `ending_seconds`, since the host may be stuck, as in writing to a full pipe.
void catch_interruptions();
bool was_interrupted();
void throw_if_interrupted();

}  // namespace ksweep

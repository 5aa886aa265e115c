#pragma once

#include <stdexcept>

namespace ksweep {

class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("the run was interrupted") {}
};

// From now on the first SIGINT or SIGTERM only sets a flag, so that the run can end in order. A second one kills.
void catch_interruptions();
bool was_interrupted();
void throw_if_interrupted();

}  // namespace ksweep

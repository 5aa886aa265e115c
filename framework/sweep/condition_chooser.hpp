#pragma once

#include "base/random_stream.hpp"
#include "base/registry.hpp"
#include "function/problem.hpp"

namespace ksweep {

// Register one of these for a condition whose values cost too differently to share a sweep's cases evenly. It is asked
// for each legal case, unless the user has named the option.
struct ConditionChooser {
  struct Place {
    uint64_t index;  // among the function's cases, in the order in which they run
    uint64_t count;
    bool is_in_last_function;  // of the sweep
  };
  std::string_view option;
  Value (*choose)(const Option& option, const Problem& problem, const Place& place, RandomStream& rng);
};

}  // namespace ksweep

#pragma once

#include <vector>

#include "base/usage_error.hpp"
#include "cli/command.hpp"

namespace ksweep {

// How much the console says.
struct DetailFlags {
  bool is_quiet = false;
  bool is_verbose = false;

  std::vector<Flag> flags() {
    return {{"-q,--quiet", "", "print only the findings, errors and the verdict", &is_quiet},
            {"-v,--verbose", "", "print a line for each case, and every row of each table", &is_verbose}};
  }
  void check() const {
    if (is_quiet && is_verbose) throw UsageError("--quiet does not go with --verbose");
  }
};

}  // namespace ksweep

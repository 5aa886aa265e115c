#pragma once

#include <fmt/format.h>

#include "support/program.hpp"

namespace ksweep::test {

using Counts = std::map<std::string, size_t>;

inline std::string unruly(const std::string& deed, const std::string& plugin = "unruly") {
  return fmt::format(" -b {}:does={}", build_path("tests/" + plugin + ".so").string(), deed);
}

// Six cases in one worker, of which the third is the one that most deeds strike.
inline std::string six_cases() { return "run --function ddot --N 1:6 --jobs 1 --no-shrink"; }

}  // namespace ksweep::test

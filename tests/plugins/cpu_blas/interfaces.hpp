#pragma once

#include <fmt/format.h>

#include "support/program.hpp"

namespace ksweep::test {

inline std::string vendor_names(const std::string& settings = "") {
  return fmt::format(" -b cpu_blas:library={}{}", build_path("tests/vendor_names.so").string(), settings);
}

// "pass", or "pass: a loop over sgemv" for a composed case, and how many cases had each.
using Outcomes = std::map<std::string, size_t>;

inline Outcomes outcomes_of(const Result& result) {
  Outcomes outcomes;
  for (const auto& record : result.of_type("case"))
    ++outcomes[record["status"] + (record["composed"].empty() ? "" : ": " + record["composed"])];
  return outcomes;
}

}  // namespace ksweep::test

#pragma once

#include <fmt/format.h>

#include "support/program.hpp"

namespace ksweep::test {

inline std::string test_library(const std::string& name) { return build_path("tests/" + name + ".so").string(); }

inline std::string cpu_blas_with(const std::string& library, const std::string& settings = "") {
  return fmt::format(" -j 1 --no-shrink -b cpu_blas:library={}{}", library, settings);
}

inline void require_refused(const Result& run, const std::string& reason) {
  CHECK(run.status == 2);
  CHECK_CONTAINS(run.err, reason);
}

}  // namespace ksweep::test

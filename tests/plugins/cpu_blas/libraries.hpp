#pragma once

#include <fmt/format.h>

#include "support/program.hpp"

namespace ksweep::test {

inline std::string test_library(const std::string& name) { return build_path("tests/" + name + ".so").string(); }

inline std::string cpu_blas_with(const std::string& library, const std::string& settings = "") {
  return fmt::format(" -j 1 --no-shrink -b cpu_blas:library={}{}", library, settings);
}

}  // namespace ksweep::test

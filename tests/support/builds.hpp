#pragma once

#include <fmt/format.h>

#include "base/text.hpp"
#include "support/program.hpp"

namespace ksweep::test {

using StatusCounts = std::map<std::string, size_t>;

inline std::string troubled(const std::string& fault) {
  return " -b " + shell_quote(build_path("tests/troubled.so").string() + ":fault=" + fault);
}

inline std::string with_library(const std::string& path, const std::string& settings = "") {
  return fmt::format(" -b cpu_blas:threads=1,library={}{}", path, settings);
}

}  // namespace ksweep::test

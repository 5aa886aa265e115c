#pragma once

#include "base/text.hpp"
#include "support/program.hpp"

namespace ksweep::test {

inline const std::string builtin = "opencl_blas:provider=builtin";

inline std::string example(const std::string& name) {
  return shell_quote("opencl_blas:provider=source,kernel=" +
                     source_path("examples/kernels/" + name + ".toml").string());
}

inline void check_all_pass(const Result& result, size_t count) {
  CHECK_MESSAGE(result.status == 0, (result.out + result.err));
  CHECK(result.totals()["pass"] == count);
  CHECK(result.of_type("case").size() == count);
}

// A copy of `text` with the first `from` replaced.
inline std::string with(std::string text, const std::string& from, const std::string& to) {
  const size_t place = text.find(from);
  REQUIRE_MESSAGE(place != std::string::npos, from);
  return text.replace(place, from.size(), to);
}

}  // namespace ksweep::test

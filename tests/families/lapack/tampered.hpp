#pragma once

#include "support/program.hpp"

namespace ksweep::test {

// For -b.
inline std::string tampered_backend() {
  return build_path("tests/tampering.so").string() + ":inner=" + build_path("lib/ksweep/cpu_blas.so").string();
}

}  // namespace ksweep::test

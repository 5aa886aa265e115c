#pragma once

#include "support/program.hpp"

namespace ksweep::test {

// `faults` are joined with colons.
inline std::string worsening(const std::string& faults) {
  return " -j 1 -b cpu_blas:library=" + build_path("tests/worsening.so").string() + ",env.FAULT=:" + faults + ": ";
}

inline std::string declining(const std::string& setting = "X=1") {
  return " -j 1 -b " + build_path("tests/declining.so").string() + ":env." + setting + " ";
}

inline void check_status(const Result& result, int status) {
  CHECK_MESSAGE(result.status == status, (result.out + result.err));
}

}  // namespace ksweep::test

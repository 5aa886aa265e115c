#pragma once

#include <string>

namespace ksweep::test {

// A Tensile file with the global parameters on line 1, the problem type on line 3 and the sizes on line 5.
inline std::string configuration_text(const std::string& type, const std::string& sizes,
                                      const std::string& globals = "") {
  return "GlobalParameters: {" + globals + "}\nBenchmarkProblems:\n  - - {" + type +
         "}\n    - BenchmarkFinalParameters:\n      - ProblemSizes: [" + sizes + "]\n";
}

}  // namespace ksweep::test

#include "support/program.hpp"

namespace ksweep::test {

TEST_CASE("a hipTensor file of each kind runs as a suite") {
  const std::string start = "---\nLog Level: [ HIPTENSOR_LOG_LEVEL_ERROR ]\nTensor Data Types:\n";
  const std::map<std::string, std::string> files{
      {"contraction", R"(  - [ HIP_R_32F, HIP_R_32F, HIP_R_32F, HIP_R_32F, HIP_R_32F ]
  - [ HIP_R_16BF, HIP_R_16BF, NONE_TYPE, HIP_R_16BF, HIP_R_32F ]
Algorithm Types:
  - HIPTENSOR_ALGO_DEFAULT
Operators:
  - HIPTENSOR_OP_IDENTITY
Worksize Prefs:
  - HIPTENSOR_WORKSPACE_MAX
Alphas:
  - [3]
Betas:
  - [2]
Lengths:
  - [[3, 5], [7, 5], [3, 7]]
  - [[1, 2], [4, 2], [1, 4]]
Modes:
  - [[0, 2], [1, 2], [0, 1]]
)"},
      {"permutation", R"(  - [ HIP_R_16F, HIP_R_32F ]
Operators:
  - [HIPTENSOR_OP_IDENTITY]
Alphas: [1, 3]
Lengths:
  - [3, 2, 7]
Permuted Dims:
  - [2, 0, 1]
  - [0, 2, 1]
)"},
      {"reduction", R"(  - [ HIP_R_32F, HIP_R_32F ]
Operators: [HIPTENSOR_OP_ADD, HIPTENSOR_OP_MIN]
Alphas: [3]
Betas: [0, 2]
Lengths:
  - [3, 2, 7]
Output Dims:
  - [0, 2]
)"}};
  const Folder folder;
  for (const auto& file : files) {
    folder.write("t.yaml", start + file.second + "...\n");
    const auto result = folder.results("run t.yaml --jobs 1");
    INFO(file.first, ": ", result.out, result.err);
    CHECK(result.totals() == std::map<std::string, size_t>{{"pass", 4}});
    CHECK_CONTAINS(folder.ksweep("cases t.yaml").out, "--function " + file.first);
  }
}

}  // namespace ksweep::test

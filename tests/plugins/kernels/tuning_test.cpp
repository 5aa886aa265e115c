#include "plugins/kernels/kernels.hpp"

namespace ksweep::test {
namespace {

// The kernel that a case gets shows its tiling.
std::string kernel_for(const Folder& folder, const std::string& options) {
  const auto result = folder.ksweep("make-ktest -b opencl_blas:tuning=tuning.toml --data unit --cl k.cl " + options);
  REQUIRE_MESSAGE(result.status == 0, result.err);
  return read_file(folder / "k.cl");
}

constexpr const char* two_sizes = R"(format = 1
[[best]]
function = "sgemm"
problem = { order = "column", M = 32, N = 1000, K = 32 }
options = { tileM = 48, workM = 8 }
[[best]]
function = "sgemm"
problem = { order = "column", M = 1000, N = 32, K = 32 }
options = { tileM = 80, workM = 8 }
)";

TEST_CASE("what a sweep finds best is what the provider then runs") {
  if (!has_backend(builtin)) return;
  const Folder folder;
  const auto tuned = folder.ksweep("sweep -b " + builtin +
                                   " --time --time-limit 0.02 --best --write-tuning tuning.toml --function sgemm"
                                   " --M 48 --N 48 --K 48 --tileM 24 --tileN 24 --tileK 2 --workM 8 --workN 3,4"
                                   " --vector 4");
  REQUIRE_MESSAGE(tuned.status == 0, (tuned.out + tuned.err));
  const bool three_won = read_file(folder / "tuning.toml").find("workN = 3") != std::string::npos;
  const auto kernel = kernel_for(folder, "-f sgemm");
  CHECK_CONTAINS(kernel, "#define TILE_M 24\n");
  CHECK_CONTAINS(kernel, three_won ? "#define WORK_N 3\n" : "#define WORK_N 4\n");
  const auto result = folder.results("run -b opencl_blas:tuning=tuning.toml --function sgemm --M 50 --N 23");
  check_all_pass(result, 1);
  CHECK_CONTAINS(result.out, "builtin kernels, tuned by tuning.toml");
}

TEST_CASE("the nearest tuned problem applies, and options override it") {
  if (!has_backend(builtin)) return;
  const Folder folder;
  folder.write("tuning.toml", two_sizes);
  CHECK_CONTAINS(kernel_for(folder, "-f sgemm --order column -M 40 -N 700"), "#define TILE_M 48\n");
  CHECK_CONTAINS(kernel_for(folder, "-f sgemm --order column -M 700 -N 40"), "#define TILE_M 80\n");
  CHECK_CONTAINS(kernel_for(folder, "-f sgemm --order row -M 700 -N 40"), "#define TILE_M 48\n");
  CHECK_CONTAINS(kernel_for(folder, "-f strmm --order column -M 700 -N 40"), "#define TILE_M 80\n");
  CHECK_CONTAINS(kernel_for(folder, "-f sgemm --tileM 16"), "#define TILE_M 16\n");
  CHECK(kernel_for(folder, "-f dgemm --order column -M 700 -N 40").find("TILE_M 80") == std::string::npos);
}

TEST_CASE("a solve whose products have several tilings is right, and makes one program") {
  if (!has_backend(builtin)) return;
  const Folder folder;
  folder.write("tuning.toml", R"(format = 1
[[best]]
function = "dgemm"
problem = { order = "column", M = 64, N = 5, K = 64 }
options = { staging = "direct", tileM = 8, tileN = 4, tileK = 4, workM = 2, workN = 2, vector = 2, splitK = 2 }
[[best]]
function = "dgemm"
problem = { order = "column", M = 128, N = 5, K = 128 }
options = { tileM = 16, workM = 8 }
)");
  const std::string solve = " --function dtrsm --order column --M 256 --N 5";
  check_all_pass(folder.results("run -b opencl_blas:tuning=tuning.toml" + solve), 1);
  const auto kernel = kernel_for(folder, solve);
  for (const char* part : {"TILE_M 8\n", "TILE_M 16\n", "add_splits("}) CHECK_CONTAINS(kernel, part);
  CHECK_CONTAINS(folder.shell("c++ ktest.cpp -lOpenCL && ./a.out").out, "test passed");
}

TEST_CASE("a wrong tuning file is refused with its line") {
  if (!has_backend(builtin)) return;
  const auto refusal = [](const std::string& from, const std::string& to) {
    const Folder folder;
    folder.write("tuning.toml", with(two_sizes, from, to));
    const auto result = folder.ksweep("run -b opencl_blas:tuning=tuning.toml --function sgemm");
    CHECK(result.status == 2);
    return result.err;
  };
  CHECK_CONTAINS(refusal("format = 1", "format = 2"), "tuning.toml:1: this version of ksweep reads only format 1");
  CHECK_CONTAINS(refusal("format = 1", "format = 1\ndevice = 'other'"), "tuning.toml:2: this tuning is for 'other'");
  CHECK_CONTAINS(refusal("tileM = 48", "tileM = 50"), "tuning.toml:5: tileM must be a multiple of workM");
  CHECK_CONTAINS(refusal("tileM = 48", "TILE = 48"), "tuning.toml:5: the builtin gemm has no option TILE");
  CHECK_CONTAINS(refusal("M = 32", "M = 'many'"), "tuning.toml:4: 'many' is not an integer");
  CHECK_CONTAINS(refusal("sgemm", "sgemn"), "tuning.toml:3: only gemm has options to tune");
}

}  // namespace
}  // namespace ksweep::test

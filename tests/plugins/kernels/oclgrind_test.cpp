#include <iostream>

#include "plugins/kernels/kernels.hpp"
#include "support/sanitizer.hpp"

namespace ksweep::test {
namespace {

bool has_oclgrind() {
  const bool is_there = Folder().shell("command -v oclgrind").status == 0;
  if (!is_there) std::cout << "SKIPPED: oclgrind is not installed" << std::endl;
  return is_there && has_plain_heap() && has_backend(builtin);
}

// Returns what Oclgrind reported.
std::string grind(const Folder& folder, const std::string& arguments, const std::string& verdict) {
  const auto result = folder.shell("oclgrind --data-races --check-api --log log ksweep run --no-shrink " + arguments);
  CHECK_CONTAINS(result.out, "Oclgrind");
  CHECK_CONTAINS(result.out, verdict);
  return read_file(folder / "log");
}

TEST_CASE("the builtin kernels have no race and no stray access") {
  if (!has_oclgrind()) return;
  const Folder folder;
  folder.write("cases.txt", R"(
--function sgemm --M 130 --N 5 --K 19 --transA t --offA 3
--function sgemm --M 9 --N 35 --K 11 --staging none --tileM 16 --tileN 12 --tileK 2 --workM 8 --workN 3
--function zgemm --M 13 --N 18 --K 9 --tileM 12 --tileN 8 --tileK 3 --workM 2 --workN 2 --batch 2 --batching pointers
--function hgemm --M 7 --N 17 --K 5 --tileM 16 --tileN 16 --tileK 4 --separateD true --batch 3
--function sgemm --M 18 --N 7 --K 70 --splitK 3
--function ssyrk --N 19 --K 21
--function strsm --M 35 --N 3 --uplo upper
--function ztrsm --M 2 --N 37 --side right --uplo lower --transA c --diag unit
--function strmm --M 5 --N 6 --side right --diag unit
--function ssyr2k --N 9 --K 3 --uplo lower --beta 0
--function cgemv --M 19 --N 21 --transA c --incx -2
--function dsymv --N 18 --incy 3
)");
  CHECK(grind(folder, "cases.txt -b " + builtin, "OK: 12 pass") == "");
}

TEST_CASE("the tensor kernels have no race and no stray access") {
  if (!has_oclgrind()) return;
  const Folder folder;
  folder.write("cases.txt", R"(
--function contraction --modes akz,kbz->baz --extents a=7,b=5,k=9,z=2 --stridesA 2,-15,0 --opC neg
--function binary --modes ab->ba --modes ab->ab --extents a=67,b=3 --stridesD 1,70
--function reduction --modes ab->a --modes ab->b --extents a=3,b=70
--function reduction --modes a-> --extents a=8200 --opReduce max
)");
  CHECK(grind(folder, "cases.txt -b " + builtin, "OK: 6 pass") == "");
}

TEST_CASE("Oclgrind does see a race through ksweep") {
  if (!has_oclgrind()) return;
  const Folder folder;
  const auto original = [](const char* name) { return read_file(source_path("examples/kernels") / name); };
  folder.write("tiled_sgemm.toml", original("tiled_sgemm.toml"));
  folder.write("tiled_sgemm.cl", with(original("tiled_sgemm.cl"), "barrier(CLK_LOCAL_MEM_FENCE);", ""));
  CHECK_CONTAINS(
      grind(folder, "-b opencl_blas:kernel=tiled_sgemm.toml --function sgemm --order column --M 4 --N 4 --K 4",
            "FAILED"),
      "data race");
}

}  // namespace
}  // namespace ksweep::test

// CLBlast takes seconds to compile each routine, so these tests use few.
#include "plugins/kernels/kernels.hpp"

namespace ksweep::test {
namespace {

const std::string clblast = "opencl_blas:provider=clblast";

TEST_CASE("CLBlast's program calls the library") {
  if (!has_backend(clblast)) return;
  const Folder folder;
  const auto result =
      folder.shell("ksweep make-ktest -b " + clblast +
                   " -f cgemv -M 5 -N 7 --alpha 1,2 --offA 2 && g++ ktest.cpp -lOpenCL -ldl && ./a.out");
  CHECK_MESSAGE(result.status == 0, result.err);
  CHECK_CONTAINS(result.out, "Correctness test passed");
  CHECK_CONTAINS(read_file(folder / "ktest.cpp"), "CLBlastCgemv");
  CHECK(!exists(folder / "gemv.cl"));
}

TEST_CASE("CLBlast has batches, and the plugin adds a separate D and conjugation") {
  if (!has_backend(clblast)) return;
  check_all_pass(Folder().results("run -b " + clblast +
                                  " --function cgemm --M 5 --N 7 --K 3 --order row,column --alpha 1-2i --batch 3"
                                  " --batching strided,pointers --conjA false,true --separateD false,true --offD 2"),
                 16);
}

TEST_CASE("an input that members share is conjugated once, and one that is both A and B is declined") {
  if (!has_backend(clblast)) return;
  const std::string run = "run -b " + clblast + " --function cgemm --M 3 --N 3 --K 3 --conjA true";
  check_all_pass(Folder().results(run + " --batch 2 --strideA 0"), 1);
  CHECK(Folder().results(run + " --sameInputs true").totals()["unsupported"] == 1);
}

}  // namespace
}  // namespace ksweep::test

#include "plugins/cpu_blas/interfaces.hpp"
#include "support/sanitizer.hpp"

namespace ksweep::test {
namespace {

const std::string copies = " --M 5 --N 3 --order row,column --transA n,t,c --alpha -2 --lda 7 --ldb 6";

}  // namespace

TEST_CASE("gemmt is found under its newer name") {
  for (const char* interface : {",interface=cblas", ",interface=fortran"}) {
    CHECK(outcomes_of(
              Folder().results("run --function sgemmt --N 5 --K 3 --order row,column --uplo upper,lower --transA n,t" +
                               vendor_names(interface))) == Outcomes{{"pass", 8}});
  }
}

TEST_CASE("AOCL's copies are given no order, and OpenBLAS's are given one") {
  CHECK(outcomes_of(Folder().results("run --function domatcopy,dimatcopy" + copies + vendor_names())) ==
        Outcomes{{"pass", 12}});
  const auto openblas = system_library("openblas-pthread/libopenblas.so.0");
  if (!openblas) return;
  CHECK(outcomes_of(Folder().results("run --function omatcopy --conjA false,true" + copies +
                                     " -b cpu_blas:interface=fortran,library=" + *openblas)) == Outcomes{{"pass", 36}});
}

TEST_CASE("MKL's copies are called through C and Fortran") {
  const Folder folder;
  for (const char* interface : {",interface=cblas", ",interface=fortran"})
    CHECK(outcomes_of(folder.results("run --function comatcopy --conjA false,true" + copies +
                                     vendor_names(interface))) == Outcomes{{"pass", 12}});
  CHECK(outcomes_of(folder.results("run --function simatcopy --batch 3 --batching strided,pointers" + copies +
                                   vendor_names())) == Outcomes{{"pass", 12}});
}

TEST_CASE("those calls are recorded as the cases that they are") {
  const Folder folder;
  const auto run = folder.ksweep(
      "record --out calls.txt -- ksweep run --function sgemmt,domatcopy,comatcopy --order column --transA t --M 5 --N "
      "3 --K 2 -j 1" +
      vendor_names(",interface=fortran"));
  CHECK_MESSAGE(run.status == 0, run.out, run.err);
  const auto calls = read_file(folder / "calls.txt");
  CHECK_CONTAINS(calls, "--function sgemmt --order column --uplo upper --transA t --transB n --N 3 --K 2");
  for (const std::string function : {"domatcopy", "comatcopy"})
    CHECK_CONTAINS(calls, function + " --order column --transA t --M 5 --N 3 --alpha 1 --lda 5 --ldb 3");
}

TEST_CASE("CLBlast's gemm in half precision is called on a device that has it") {
  if (!has_plain_heap() || !has_backend("opencl_blas:provider=clblast")) return;
  const auto library = build_path("tests/half_clblast.so").string();
  const auto run = Folder().shell(fmt::format(
      "LD_PRELOAD={0} ksweep run --function hgemm --M 3 --N 2 --K 4 --order row,column --transB t --alpha 2 --beta -1 "
      "--offA 1 --batch 1,3 --batching strided,pointers --strideB -1,0 -j 1 -b "
      "opencl_blas:provider=clblast,library={0}",
      library));
  CHECK_CONTAINS(run.out + run.err, "OK: 16 pass");
}

}  // namespace ksweep::test

#include "plugins/kernels/kernels.hpp"

namespace ksweep::test {
namespace {

Result run(const std::string& options) { return Folder().results("run -b " + builtin + " " + options); }

TEST_CASE("builtin passes the ktest suite") {
  if (!has_backend(builtin)) return;
  const auto result = run("ktest");
  CHECK(result.status == 0);
  CHECK(result.totals()["pass"] == 3254);
  CHECK(result.totals()["invalid"] == 72);
  CHECK_CONTAINS(lines_of(result.out)[0], "builtin kernels");
}

TEST_CASE("builtin is right at the edges of BLAS") {
  if (!has_backend(builtin)) return;
  check_all_pass(run("--function sgemm,cgemm --order row,column --transA n,c --M 0,1,67 --N 5,97 --K 0,9 "
                     "--alpha 0,-2,1.1 --beta 0,0.5 --data exact,extreme --offA 3 --ldc 101"),
                 1152);
  check_all_pass(run("--function strsm,ctrsm,ztrsm,ctrmm --side left,right --uplo upper,lower --transA n,c "
                     "--M 0,70 --N 33 --alpha 0,2 --data exact,extreme-huge,extreme-tiny,extreme-nonfinite"),
                 512);
  check_all_pass(run("--function ssyrk,csyr2k --uplo upper,lower --transA n,t --N 1,130 --K 0,7 --alpha 0,1.1 "
                     "--beta 0,2"),
                 128);
  check_all_pass(run("--function cgemv,dsymv --order row,column --N 0,1,37 --incx -2,3 --incy -1,2 --alpha 0,2 "
                     "--beta 0,1.1 --data exact,extreme-nonfinite"),
                 384);
}

TEST_CASE("builtin has batches, a separate D, conjugation and mixed precision") {
  if (!has_backend(builtin)) return;
  const std::string forms = " --M 19 --N 7 --K 21 --batch 1,3 --batching strided,pointers --separateD false,true ";
  check_all_pass(
      run("--function cgemm --conjA false,true --conjB false,true --transA n,t,c --order row,column" + forms), 192);
  check_all_pass(run("--function gemm_i8ii --beta 0,-3" + forms), 16);
  check_all_pass(run("--function hgemm,gemm_bbs,gemm_hss --alpha 1,1.1 --data exact,real" + forms), 96);
  // More members than one launch can have.
  check_all_pass(run("--function sgemm --M 2 --N 1 --K 1 --batch 70000 --batching pointers"), 1);
}

TEST_CASE("the tilings for GPUs are right too") {
  if (!has_backend(builtin)) return;
  const std::string cases = " --staging local --order column --M 3,70 --N 2,45 --K 0,1,29";
  check_all_pass(run("--function sgemm --tileM 64 --tileN 32 --tileK 4 --workM 8 --workN 4 --vector 4" + cases), 12);
  check_all_pass(run("--function cgemm --tileM 10 --tileN 6 --tileK 3 --workM 2 --workN 2 --vector 1" + cases), 12);
}

TEST_CASE("direct staging is right at the edges, with and without splits") {
  if (!has_backend(builtin)) return;
  const std::string tile = " --staging direct --tileM 8 --tileN 4 --tileK 4 --workM 2 --workN 2 --vector 2";
  check_all_pass(run("--function sgemm --order column --transA n,t --transB n,t --M 3,18 --N 9 --K 0,5,150 --beta 0,2 "
                     "--offCY 0,1 --batch 1,3 --splitK 1,2,40" +
                     tile),
                 576);
  check_all_pass(run("--function cgemm --transA n,c --transB n,c --M 11 --N 5 --K 19 --alpha 0,1.1 --splitK 1,3 "
                     "--data exact,extreme-nonfinite" +
                     tile),
                 32);
}

TEST_CASE("a long product with one element is right") {
  if (!has_backend(builtin)) return;
  check_all_pass(run("--function cgemm --M 1 --N 1 --K 1025,70000 --transA n,c --ldb 2 --batch 1,2 --splitK 2,300"),
                 16);
}

TEST_CASE("a tiling or a size that cannot work is not run") {
  if (!has_backend(builtin)) return;
  const auto outcome = [](const std::string& options) {
    const auto record = run("--function sgemm " + options).of_type("case").at(0);
    return record["status"] + ": " + record["reason"];
  };
  CHECK(outcome("--tileM 20 --workM 8") == "invalid: tileM must be a multiple of workM");
  CHECK(outcome("--M 9000 --K 9000 --batch 2000000000") == "unsupported: it needs too many launches");
  CHECK(outcome("--staging local --splitK 2") == "invalid: splitK needs direct staging");
  CHECK_CONTAINS(outcome("--staging direct --tileM 8 --tileN 8 --workM 8 --workN 8"), "invalid: with direct staging");
  CHECK(outcome("--vector 3") == "invalid: vector must be a power of two");
  CHECK_CONTAINS(outcome("--tileM 1024 --tileN 1024 --workM 1 --workN 1"), "unsupported: a work-group has 1048576");
}

TEST_CASE("a library that is present but broken is an error, unless builtin is asked for") {
  if (!has_backend(builtin)) return;
  const Folder folder;
  for (const char* name : {"libclblast.so", "libclblast.so.1"}) folder.write(name, "");
  const auto run_with = [&](const std::string& settings) {
    return folder.shell("LD_LIBRARY_PATH=$PWD ksweep run --function sgemv -b opencl_blas" + settings);
  };
  const auto broken = run_with("");
  CHECK(broken.status == 2);
  CHECK_CONTAINS(broken.err, "file too short");
  CHECK_CONTAINS(run_with(":provider=builtin").out, "opencl_blas: builtin kernels");
  CHECK(run_with(":provider=clblast").status == 2);
  CHECK(run_with(":library=libclblast.so").status == 2);
  CHECK_CONTAINS(run_with(":provider=builtin,library=x").err, "library does not go with provider=builtin");
}

}  // namespace
}  // namespace ksweep::test

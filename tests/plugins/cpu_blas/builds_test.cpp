// Other builds of one library, and other kernels of one build.
#include "support/builds.hpp"

namespace ksweep::test {

TEST_CASE("64-bit builds and Fortran symbols give the digests of the usual build") {
  const auto usual = system_library("blas/libblas.so.3");
  if (!usual) return;
  const Folder folder;
  const auto digests = [&](const std::string& backend, const std::string& description) {
    const auto run = folder.results(
        "run --function cgemm,zgemv,chbmv,ctrsm,zher2,cdotc,idamax --order row,column --transA n,c --M 5 --N 7 --K 3 "
        "--incy -2 --guard none -j 1" +
        backend);
    CHECK(run.status == 0);
    CHECK_CONTAINS(run.out, description);
    std::vector<std::string> all;
    for (const auto& record : run.of_type("case")) all.push_back(record["digest"]);
    return all;
  };
  const auto expected = digests(with_library(*usual), "CBLAS, 32-bit integers");
  REQUIRE(expected.size() == 18);
  CHECK(digests(with_library(*usual, ",interface=fortran"), "Fortran symbols, 32-bit") == expected);
  for (const char* file : {"blas64/libblas64.so.3", "openblas64-pthread/libopenblas64.so.0"}) {
    const auto wide = system_library(file);
    if (!wide) continue;
    CHECK(digests(with_library(*wide), "CBLAS, 64-bit integers") == expected);
    CHECK(digests(with_library(*wide, ",interface=fortran"), "Fortran symbols, 64-bit") == expected);
  }
}

TEST_CASE("results are taken as the library's compiler returns them") {
  const auto sweep = Folder().results("sweep --max-size 9 --function sdot,sdsdot,scasum,cdotu,zdotc" +
                                      with_library(build_path("tests/f2c_style.so")));
  CHECK_MESSAGE(sweep.status == 0, sweep.out);
  CHECK(sweep.totals().size() == 1);
  CHECK(sweep.totals()["pass"] > 5000);
}

TEST_CASE("one run tells the kernels of a library apart") {
  const auto path = system_library("openblas-pthread/libopenblas.so.0");
  if (!path || !can_run("grep -q avx2 /proc/cpuinfo")) return;
  const auto run = Folder().results("run --function zgemv --order column --M 2 --N 2 --incx 2 --no-shrink" +
                                    with_library(*path, ",label=new,env.OPENBLAS_CORETYPE=Haswell") +
                                    with_library(*path, ",label=old,env.OPENBLAS_CORETYPE=Nehalem"));
  CHECK_CONTAINS(run.out, "(Nehalem kernels)");
  if (!has_version("cpu_blas:library=" + *path, "OpenBLAS 0.3.21")) return;
  REQUIRE(run.of_type("finding").size() == 1);
  CHECK_CONTAINS(run.of_type("finding")[0]["reason"], "past the end of x");
  CHECK_CONTAINS(shell_line(run.of_type("finding")[0].replay), "env.OPENBLAS_CORETYPE=Haswell");
}

TEST_CASE("one operand as both inputs is checked exactly, and must fit both roles") {
  const auto path = system_library("blas/libblas.so.3");
  if (!path) return;
  const Folder folder;
  folder.write("same.txt",
               "--function gemm,syr2k --transA n,t --transB n,t --M 70 --N 70 --K 70 --alpha 1,-256 --sameInputs true\n"
               "--function dgemm --transB t --M 3 --N 3 --K 900 --sameInputs true\n"
               "--function dot,dotc,dsdot --N 1,9000 --incx -2 --incy -2 --sameInputs true\n");
  for (const auto& record : folder.results("run same.txt" + with_library(*path)).of_type("case")) {
    INFO(record["case"]);
    CHECK(record["status"] == "pass");
    CHECK(!record["digest"].empty());
  }
  CHECK_CONTAINS(folder.ksweep("run --function dgemm --M 2 --N 3 --K 4 --sameInputs true").out,
                 "1 invalid: sameInputs needs A and B to have the same stored shape");
}

}  // namespace ksweep::test

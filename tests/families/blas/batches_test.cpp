#include <set>

#include "plugins/cpu_blas/interfaces.hpp"

namespace ksweep::test {

TEST_CASE("every BLAS function has batches, which a library without them runs as a loop") {
  const auto reference = system_library("blas/libblas.so.3");
  if (!reference) return;
  for (const char* interface : {"cblas", "fortran"}) {
    const auto run = Folder().results(fmt::format(
        "run --function blas --M 5 --N 4 --K 3 --incx -2 --incy 3 --transA n,c --batch 3 --batching strided,pointers "
        "--gap 1 --data exact,real --guard start -b cpu_blas:library={},interface={}",
        *reference, interface));
    std::set<std::string> functions;
    for (const auto& record : run.of_type("case")) {
      if (record["status"] == "invalid" && record["reason"].starts_with("transA")) continue;
      CHECK_MESSAGE(record["status"] == "pass", record["case"], ": ", record["reason"]);
      CHECK(record["composed"] == "a loop over " + record["function"]);
      functions.insert(record["function"]);
    }
    CHECK(functions.size() > 140);
  }
}

TEST_CASE("the members of a batch may share any input, whatever the data") {
  const auto reference = system_library("blas/libblas.so.3");
  if (!reference) return;
  const auto run = Folder().results(fmt::format(
      "run --function sgemm,cgemv,chemv,zgerc,cher2k,sdot --M 9 --N 9 --K 70 --batch 4 --strideA 0,-1 --strideB 0,-1 "
      "--stridex 0,-1 --transA c --data exact,real,extreme-huge,extreme-unbalanced --draw 0:3 --guard start "
      "-b cpu_blas:interface=fortran,library={}",
      *reference));
  for (const auto& record : run.of_type("case")) {
    const bool shares_output = record["function"] == "zgerc" && record["case"].find("--strideA 0") != std::string::npos;
    CHECK_MESSAGE(record["status"] == (shares_output ? "invalid" : "pass"), record["case"], ": ", record["reason"]);
  }
  CHECK(run.totals()["pass"] == 320);
  CHECK(outcomes_of(Folder().results(
            "run --function ctrsm --M 9 --N 5 --batch 4 --strideA 0 --data exact,real --draw 0:3" +
            fmt::format(" -b cpu_blas:library={}", *reference))) == Outcomes{{"pass: a loop over ctrsm", 8}});
}

TEST_CASE("members may interleave element by element, but outputs never overlap") {
  const auto run =
      Folder().results("run --function saxpy --N 4 --incx 3 --incy 3 --batch 3 --stridex 1 --stridey 1,2,0,10");
  const auto cases = run.of_type("case");
  REQUIRE(cases.size() == 4);
  CHECK(run.totals() == Outcomes{{"pass", 2}, {"invalid", 2}});
  CHECK_CONTAINS(run.out, "stridey must keep the members of y from overlapping");
}

TEST_CASE("a batch goes to the library's own function, through either interface") {
  const std::string batches =
      "run --function sgemm --M 5 --N 3 --K 4 --order row,column --transA n,t --alpha 2 --beta -1 "
      "--batch 1,17 --batching strided,pointers --strideB -1,0";
  for (const std::string interface : {",interface=cblas", ",interface=fortran"}) {
    const Folder folder;
    CHECK(outcomes_of(folder.results(batches + vendor_names(interface))) == Outcomes{{"pass", 32}});
    CHECK(outcomes_of(folder.results(batches + " --no-shrink" +
                                     vendor_names(interface + ",env.VENDOR_FAULT=sixteen-members"))) ==
          Outcomes{{"pass", 24}, {"fail", 8}});
  }
}

TEST_CASE("members that interleave are passed by pointers, since a strided function need not take them") {
  CHECK(outcomes_of(Folder().results(
            "run --function sgemm --order column --M 3 --N 4 --K 5 --batch 6 --ldc 24 --strideC 4" + vendor_names())) ==
        Outcomes{{"pass", 1}});
}

TEST_CASE("a sweep finds faults that need a shared input or a large batch") {
  const auto rules = [](const std::string& fault) {
    return Folder()
        .ksweep("sweep --function sgemm --M 2 --N 3 --K 2 --data exact --order column --transA n --transB n" +
                vendor_names(",env.VENDOR_FAULT=" + fault))
        .out;
  };
  CHECK_CONTAINS(rules("shared-b-shares-a"), "--batch 2 --strideB 0");
  CHECK_CONTAINS(rules("sixteen-members"), "--batch 17 --batching pointers");
}

TEST_CASE("a sweep walks loops only if it is asked to") {
  const Folder folder;
  const std::string sweep =
      "sweep --function sgemmt --N 2 --K 2 --order row --uplo upper --transA n --transB n --data exact" +
      vendor_names();
  CHECK(outcomes_of(folder.results(sweep)).size() == 1);
  CHECK(outcomes_of(folder.results(sweep + " --batch 2")).contains("pass: a loop over sgemmt"));
}

TEST_CASE("the forms of gemm that the plugin composes say so") {
  const auto run = Folder().results(
      "run --function sgemm,gemm_hss --M 2 --N 2 --K 2 --batch 1,2 --separateD false,true" + vendor_names());
  CHECK(outcomes_of(run) == Outcomes{{"pass", 2},
                                     {"pass: sgemm, with C copied to D on the host", 1},
                                     {"pass: a loop over sgemm, with C copied to D on the host", 1},
                                     {"pass: sgemm on widened copies", 2},
                                     {"pass: a loop over sgemm on widened copies", 2}});
}

TEST_CASE("CLBlast has batches of axpy, and those of dot are loops") {
  const std::string clblast = "opencl_blas:provider=clblast";
  if (!has_backend(clblast)) return;
  const auto run = Folder().results(
      "run --function saxpy,sdot --N 9 --alpha 2 --offBX 1 --batch 3 --batching strided,pointers --stridex -1,0 -j 1 "
      "-b " +
      clblast);
  CHECK(outcomes_of(run) == Outcomes{{"pass", 4}, {"pass: a loop over sdot", 4}});
}

}  // namespace ksweep::test

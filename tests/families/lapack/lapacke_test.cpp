#include <fmt/format.h>

#include "support/program.hpp"

namespace ksweep::test {
namespace {

constexpr const char* lapacke_interfaces = "lapacke-column,lapacke-row,lapacke-work-column,lapacke-work-row";

// The interfaces through which dlaswp fails, each with its reason.
std::string failures_with(const std::string& fault, const std::string& settings = "") {
  const auto run =
      Folder().results(fmt::format("run --no-shrink --jobs 1 --function dlaswp --N 3 --lda 20 --interface fortran,{} "
                                   "-b cpu_blas:lapack={},env.FAULT={}{}",
                                   lapacke_interfaces, build_path("tests/small_lapacke.so").string(), fault, settings));
  REQUIRE_MESSAGE(run.of_type("case").size() == 5, run.err);
  std::string text;
  for (const auto& record : run.of_type("case")) {
    CHECK(record["case"].starts_with("--function dlaswp "));
    if (record["status"] != "pass")
      text += record["case"].substr(record["case"].rfind(' ') + 1) + " " + record["status"] + ";";
  }
  return text;
}

}  // namespace

TEST_CASE("a fault of one form or layout of LAPACKE shows through that alone") {
  CHECK(failures_with("none").empty());
  CHECK(failures_with("fortran") == "fortran fail;");
  CHECK(failures_with("plain") == "lapacke-column fail;lapacke-row fail;");
  for (const char* fault : {"rows", "padding", "refusal"})
    CHECK(failures_with(fault) == "lapacke-row fail;lapacke-work-row fail;");
  CHECK_CONTAINS(failures_with("none", ",lapacke=none"), "lapacke-row unsupported;");
}

TEST_CASE("a separate LAPACKE calls the LAPACK that was named, and not the system's") {
  const auto lapacke = system_library("liblapacke.so.3");
  if (!lapacke) return;
  CHECK(failures_with("none", ",lapacke=" + *lapacke).empty());
  CHECK(failures_with("fortran", ",lapacke=" + *lapacke) ==
        "fortran fail;lapacke-column fail;lapacke-row fail;lapacke-work-column fail;lapacke-work-row fail;");
}

TEST_CASE("a LAPACK that is named is not given the system's LAPACKE") {
  const auto lapack = system_library("lapack/liblapack.so.3");
  if (!lapack) return;
  const auto run = Folder().results("run --function dgetrf --interface lapacke-row -b cpu_blas:lapack=" + *lapack);
  CHECK_CONTAINS(run.of_type("case").at(0)["reason"], "name one with lapacke=PATH");
}

TEST_CASE("a second call through LAPACKE gets the same inputs, after the calls that compare its answer") {
  const auto run = Folder().ksweep(
      "run --no-shrink --function dtrsna --N 3 --ldt 5 --interface lapacke-column,lapacke-row --calling twice");
  CHECK_MESSAGE(run.status == 0, run.out);
}

TEST_CASE("by rows, a matrix that is not referenced has a leading dimension that LAPACKE accepts") {
  if (!system_library("liblapacke.so.3")) return;
  for (const std::string subject : {"dsbev,dgeev,dhseqr,dstev --N 5", "dgesvd --M 3 --N 7",
                                    "dggsvd3 --jobu none --jobv none --jobq none --M 2 --N 3 --P 9"}) {
    const auto run = Folder().results("run --no-shrink --interface lapacke-row,lapacke-work-row --function " + subject);
    CHECK_MESSAGE(run.totals()["pass"] + run.totals()["unchecked"] == run.of_type("case").size(), run.out);
    CHECK(run.of_type("case").size() >= 2);
  }
}

TEST_CASE("by rows, complex unbdb may give the conjugates of its factors") {
  if (!system_library("liblapacke.so.3")) return;
  const auto run = Folder().results("run --function cunbdb,zunbdb --M 2,3 --interface lapacke-row --guard start");
  CHECK_MESSAGE(run.totals()["unchecked"] == 4, run.out);
}

TEST_CASE("two routines that crash in one of LAPACKE's helpers are two faults") {
  if (!has_version("cpu_blas", "liblapacke.so.3.11.0")) return;
  const auto findings =
      Folder().results("sweep --function sgemqrt,ssyconv --interface lapacke-row --max-size 9 -j 1").of_type("finding");
  std::map<std::string, std::string> function_of_root;
  for (const auto& finding : findings)
    CHECK(function_of_root.try_emplace(finding["root"], finding["function"]).first->second == finding["function"]);
  CHECK(function_of_root.size() >= 2);
}

TEST_CASE("a routine that needs more than the documented workspace fails") {
  const auto status_with = [](const char* fault, const char* workspace) {
    return Folder()
        .results(
            fmt::format("run --no-shrink --function dgetri --N 1 --workspace {} -b cpu_blas:lapack={},env.FAULT={}",
                        workspace, build_path("tests/small_lapacke.so").string(), fault))
        .of_type("case")
        .at(0)["status"];
  };
  CHECK(status_with("none", "minimum") == "pass");
  CHECK(status_with("minimum", "queried") == "pass");
  CHECK(status_with("minimum", "minimum") == "crash");
}

}  // namespace ksweep::test

// The checks that need no mathematics.
#include <fmt/format.h>

#include "families/lapack/tampered.hpp"

namespace ksweep::test {
namespace {

Result run_unjudged(const std::string& fault, const std::string& options) {
  return Folder().results(fmt::format("run --no-shrink --function twice --data real -b {}:env.FAULT={} {}",
                                      build_path("tests/unjudged.so").string(), fault, options));
}

}  // namespace

TEST_CASE("a function with no reference is unchecked, and its tier says so") {
  CHECK(run_unjudged("none", "--rows 0:3 --ld 3,5 --path usual,other").totals() == StatusCounts{{"unchecked", 16}});
  const Folder folder;
  CHECK_CONTAINS(folder.ksweep("list --json " + build_path("tests/unjudged.so").string()).out, R"("tier": "contract")");
  CHECK_CONTAINS(folder.ksweep("list --json cpu_blas dgetrf").out, R"("tier": "checked")");
}

TEST_CASE("each part of the contract fails on a planted fault, also for a family from outside") {
  struct Planted {
    const char* fault;
    const char* options;
    const char* reason;
  };
  for (const auto& [fault, options, reason] : std::vector<Planted>{
           {"padding", "--ld 4", "without --ld"},
           {"condition", "--path other", "without --path"},
           {"stale", "", "but 0 when the workspace holds large numbers"},
           {"unwritten", "", "y(0,0) was not written"},
           {"input", "", "the input x(0,0) was changed"},
           {"overrun", "--guard none", "past the end of workspace"},
       }) {
    const Record record = run_unjudged(fault, options).of_type("case").at(0);
    CHECK_MESSAGE(record["status"] == "fail", record["case"]);
    CHECK_CONTAINS(record["reason"], reason);
  }
}

TEST_CASE("other rounding, and signs that follow from it, are no fault") {
  for (const char* fault : {"rounding", "signs"})
    CHECK(run_unjudged(fault, "--rows 1,4 --path other --draw 0:99").totals() == StatusCounts{{"unchecked", 200}});
}

TEST_CASE("a described routine must write what it defines, and may leave the rest") {
  const std::vector<Tampered> faults{
      {"dsytrf_aa_2stage --N 5", "set:A:0:0:nan", "A(0,0): got NaN, expected a finite value"},
      {"dsytrf_aa_2stage --N 5", "set:ipiv:0:0:1e9", "ipiv(0): got 1000000000, so it was not written"},
      {"dsytrf_aa_2stage --N 5", "set:info:0:0:2", "info: got 2, expected 0"},
      {"dsyevr --N 5 --erange indices --iu 2", "set:W:1:0:nan", "W(1): got NaN"},
      {"dlapmr --M 3 --N 2", "add:places:1:0:7", "the input places(1) was changed"},
  };
  const auto honest = run_tampered(faults, false);
  const auto tampered = run_tampered(faults, true);
  for (size_t i = 0; i < faults.size(); ++i) {
    CHECK(honest[i]["status"] == (i < 3 ? "unchecked" : "pass"));
    CHECK_CONTAINS(tampered[i]["reason"], faults[i].reason);
  }
  CHECK(run_tampered({{"dsyevr --N 5 --erange indices --iu 2", "set:W:2:0:nan+set:A:0:0:nan"}}, true)[0]["status"] ==
        "pass");
}

TEST_CASE("a described routine of either tier fails if the case of an option letter matters") {
  const auto record_of = [](const std::string& subject, const char* interface) {
    return Folder()
        .results(fmt::format("run --no-shrink -b cpu_blas:lapack={} --function {} --interface {}",
                             build_path("tests/capitals_only.so").string(), subject, interface))
        .of_type("case")
        .at(0);
  };
  CHECK(record_of("dlacpy --uplo upper --M 3 --N 3", "fortran")["status"] == "pass");
  CHECK(record_of("dlacpy --uplo upper --M 3 --N 3", "fortran-lowercase")["status"] == "fail");
  CHECK(record_of("ddisna --M 3", "fortran")["status"] == "unchecked");
  CHECK_CONTAINS(record_of("ddisna --M 3", "fortran-lowercase")["reason"], "without --interface");
}

TEST_CASE("a routine that is not given its preceding one is skipped") {
  const auto run =
      Folder().results("run --function dgerfs -b cpu_blas:lapack=" + build_path("tests/small_lapacke.so").string());
  CHECK(run.of_type("case").at(0)["reason"] == "its input comes from dgetrf, which the backend lacks");
}

}  // namespace ksweep::test

#include "support/builds.hpp"

namespace ksweep::test {
namespace {

// The one finding of a run, whose replay must fail too, and pass with one caller.
Record race_found(const std::string& arguments) {
  const Folder folder;
  const auto run = folder.results(arguments);
  INFO(run.out);
  CHECK(run.status == 1);
  REQUIRE(run.of_type("finding").size() == 1);
  Record finding = run.of_type("finding")[0];
  CHECK_CONTAINS(finding["cause"], "while another thread calls the library");
  CHECK(folder.ksweep(shell_line(finding.replay)).status == 1);
  CHECK(folder.ksweep(shell_line(finding.replay) + " --callers 1").status == 0);
  return finding;
}

}  // namespace

TEST_CASE("scratch memory that callers share is found, and shrunk") {
  const auto finding = race_found("run --function scopy --N 40:60:1 --callers 2" + troubled("shared-scratch"));
  CHECK(finding["case"] == "--function scopy --N 1");
}

TEST_CASE("a crash beside other callers is reported as one") {
  const auto finding = race_found("run --function scopy --N 1,2 --callers 3" + troubled("crash-in-company"));
  CHECK(finding["status"] == "crash");
  CHECK_CONTAINS(finding["backtrace"], "copy+");
}

TEST_CASE("a fault that needs another function beside it has that one in its replay") {
  const auto finding = race_found("run --function sswap,scopy --N 5 --callers 2 -j 1" + troubled("beside-swap"));
  CHECK(finding["function"] == "scopy");
  CHECK_CONTAINS(shell_line(finding.replay), "--after '--function sswap --N 5'");
}

TEST_CASE("faults that need no other caller are not blamed on one") {
  const Folder folder;
  const auto alone = folder.results("run --function scopy --N 1:200:1 --callers 2" + troubled("wrong"));
  CHECK(alone.totals() == StatusCounts{{"fail", 1}, {"pass", 199}});
  CHECK(alone.of_type("finding").at(0)["cause"] == "wrong value when N = 3");
  CHECK(shell_line(alone.of_type("finding").at(0).replay).find("--callers") == std::string::npos);

  const auto repeated = folder.results("run --function scopy --N 5 --callers 2" + troubled("repeated"));
  CHECK_CONTAINS(repeated.of_type("case").at(0)["reason"], "when the call was repeated");
  CHECK(repeated.of_type("case").at(0)["company"].empty());
}

TEST_CASE("callers are only for a backend that allows them") {
  const Folder folder;
  const auto run = folder.results("run --function scopy --callers 2" + troubled("solitary"));
  CHECK(run.status == 2);
  CHECK(run.totals() == StatusCounts{{"unsupported", 1}});
  CHECK_CONTAINS(folder.ksweep("run --function scopy --callers 0").err, "--callers must be from 1 to 64");
  CHECK_CONTAINS(folder.ksweep("run --function scopy --callers 2 --time").err, "neither --time nor");
}

TEST_CASE("a library that is safe for threads passes, with the digests that it has alone") {
  const auto path = system_library("openblas-pthread/libopenblas.so.0");
  if (!path) return;
  const Folder folder;
  const auto arguments = "run --function dgemm,dtrsm,ddot --M 3,17 --N 1:33:4 --K 9 -j 1" + with_library(*path);
  const auto alone = folder.results(arguments).of_type("case");
  const auto together = folder.results(arguments + " --callers 2").of_type("case");
  REQUIRE(together.size() == 45);
  for (size_t i = 0; i < together.size(); ++i) {
    CHECK(together[i]["status"] == "pass");
    CHECK(together[i]["digest"] == alone.at(i)["digest"]);
  }
}

}  // namespace ksweep::test

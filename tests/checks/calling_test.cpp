#include "support/builds.hpp"

namespace ksweep::test {
namespace {

std::string with_conduct(const std::string& conduct) {
  return with_library(build_path("tests/inconsiderate.so"), ",env.CONDUCT=" + conduct);
}

std::string one_call(const std::string& conduct, const std::string& calling) {
  return "run --function daxpy --N 50 --calling " + calling + with_conduct(conduct);
}

std::string small_sweep(const std::string& conduct) {
  return "sweep --function daxpy --max-size 257 --jobs 1" + with_conduct(conduct);
}

struct Misconduct {
  std::string conduct;
  std::string calling;
  std::string reason;
};

}  // namespace

TEST_CASE("each misconduct fails under its value of --calling, and passes without it") {
  const Folder folder;
  for (const auto& [conduct, calling, reason] : std::vector<Misconduct>{
           {"forgets-second-call", "twice", "when the same call was made again"},
           {"leaks-memory", "repeatedly", "bytes allocated"},
           {"leaks-mappings", "repeatedly", "each call leaves 65,536 bytes mapped"},
           {"leaks-descriptors", "repeatedly", "each call leaves 1 file descriptor open"},
           {"leaks-threads", "repeatedly", "each call leaves 1 thread running"},
           {"leaves-rounding", "watching-modes", "the call changed the rounding mode"},
           {"resets-rounding", "watching-modes", "the call changed the rounding mode"},
           {"leaves-trap", "watching-modes", "the call changed which exceptions trap"},
           {"rounds-on-loading", "after-loading", "loading the library changed the rounding mode"},
           {"restores-input", "read-only", "crashes if x is read-only"},
           {"shares-scratch", "concurrently", "expected"},
           {"wrong-after-fork", "after-fork", "(in the child of a fork)"},
           {"crashes-after-fork", "after-fork", "SIGABRT during the call (in the child of a fork)"},
           {"hangs-after-fork", "after-fork --timeout 0.3", "did not return within 0.3 s (in the child of a fork)"},
           {"needs-large-stack", "on-small-stack", "(on a thread with 1 MiB of stack)"},
           {"crashes-at-exit", "then-exit", "crashed at exit with SIGABRT"},
           {"hangs-at-exit", "then-exit --timeout 0.3", "hung at exit"}}) {
    const auto run = folder.results(one_call(conduct, calling) + " --no-shrink");
    INFO(run.out);
    CHECK(run.status == 1);
    CHECK_CONTAINS(run.of_type("case").at(0)["reason"], reason);
    if (conduct != "hangs-at-exit") CHECK(folder.ksweep(one_call(conduct, "once")).status == 0);
  }
}

TEST_CASE("a sweep finds misconduct with no flag, as one finding whose replay fails") {
  const Folder folder;
  for (const auto& [conduct, calling, cause] :
       std::vector<Misconduct>{{"leaks-descriptors", "repeatedly", "leak"},
                               {"resets-rounding", "watching-modes", "changed floating-point mode"},
                               {"restores-input", "read-only", "stray write to x"},
                               {"shares-scratch", "concurrently", "while another thread calls the library"},
                               {"needs-large-stack", "on-small-stack", "crash"},
                               {"crashes-at-exit", "then-exit", "crash"}}) {
    const auto run = folder.results(small_sweep(conduct));
    INFO(run.out);
    REQUIRE(run.of_type("finding").size() == 1);
    const Record finding = run.of_type("finding")[0];
    CHECK_CONTAINS(finding["cause"], cause);
    CHECK_CONTAINS(shell_line(finding.replay), "--calling " + calling);
    CHECK(folder.ksweep(shell_line(finding.replay)).status == 1);
  }
}

TEST_CASE("a pool or cache that fills, and a moderate use of the stack, are no faults") {
  const Folder folder;
  CHECK(folder.ksweep(one_call("fills-cache", "repeatedly")).status == 0);
  CHECK(folder.ksweep(one_call("fills-pool", "repeatedly")).status == 0);
  CHECK(folder.ksweep(small_sweep("uses-some-stack")).status == 0);
}

TEST_CASE("the way of calling changes neither the problem nor the digest") {
  const Folder folder;
  const auto cases = folder
                         .results(one_call("good",
                                           "once,twice,repeatedly,watching-modes,after-loading,read-only,then-exit,"
                                           "after-fork,on-small-stack,concurrently"))
                         .of_type("case");
  REQUIRE(cases.size() == 10);
  for (const auto& each : cases) {
    CHECK(each["status"] == "pass");
    CHECK(each["problem"] == cases[0]["problem"]);
    CHECK(each["digest"] == cases[0]["digest"]);
  }
}

TEST_CASE("other bits in the second call are a trait, which --strict fails") {
  const Folder folder;
  const auto arguments = one_call("varies", "twice") + " --data real --alpha 1.1";
  const auto lenient = folder.ksweep(arguments);
  CHECK(lenient.status == 0);
  CHECK_CONTAINS(lenient.out, "the same call gives other bits the second time");
  CHECK(folder.ksweep(arguments + " --strict").status == 1);
}

TEST_CASE("a worker ends through exit, so that a library can write its coverage counts") {
  const Folder folder;
  CHECK(folder.ksweep(one_call("writes-at-exit", "once")).status == 0);
  CHECK(std::filesystem::exists(folder / "written-at-exit"));
}

TEST_CASE("a way of calling that a backend has not allowed is unsupported") {
  const Folder folder;
  const auto run =
      folder.results("run --function scopy --calling concurrently,after-fork,on-small-stack" + troubled("solitary"));
  CHECK(run.totals() == StatusCounts{{"unsupported", 3}});
}

TEST_CASE("inputs that the plugin itself conjugates are not blamed on the library") {
  const auto path = system_library("blas/libblas.so.3");
  if (!path) return;
  const Folder folder;
  const auto run = folder.results("run --function zhemv,zgerc,zher2,zgemv --order row --N 5 --calling read-only" +
                                  with_library(*path));
  CHECK(run.totals() == StatusCounts{{"pass", 4}});
}

}  // namespace ksweep::test

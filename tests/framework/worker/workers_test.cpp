#include <fmt/format.h>

#include "support/program.hpp"
#include "support/sanitizer.hpp"

namespace ksweep::test {
namespace {

using Totals = std::map<std::string, size_t>;

std::string misbehaving(const std::string& fault) {
  return fmt::format(" -b {}:fault={}", build_path("tests/misbehaving.so").string(), fault);
}

}  // namespace

TEST_CASE("a case that misbehaves gets the right status, and the run goes on") {
  struct Expectation {
    const char* fault;
    const char* status;
    const char* reason;
    const char* options = "";
  };
  const std::vector<Expectation> expectations{
      {"wrong", "fail", "y(1): got "},
      {"nothing", "fail", "y(0): got NaN, expected ", "--beta 0"},
      {"nothing", "fail", "; the NaN came from what y held before the call", "--beta 0"},
      {"stale-workspace", "fail", "; the NaN came from what workspace held before the call"},
      {"write-before", "fail", "7 was written 1 element before the start of y"},
      {"write-before", "crash", "1 element before the start of y", "--guard start"},
      {"write-after", "fail", "7 was written 1 element past the end of y", "--guard none"},
      {"write-after", "fail", "between the elements of y", "--incy 2"},
      {"write-after", "crash", "1 element past the end of y"},
      {"write-input", "fail", "the input x(0) was changed"},
      {"heap-malloc", "fail", "past the end of 64 bytes that it took from malloc"},
      {"heap-calloc", "fail", "past the end of 64 bytes"},
      {"heap-aligned_alloc", "fail", "past the end of 64 bytes"},
      {"heap-posix_memalign", "fail", "past the end of 64 bytes"},
      {"heap-kept", "fail", "past the end of 64 bytes"},
      {"heap-before", "fail", "before the start of 64 bytes"},
      {"crash", "crash", "SIGABRT during the call"},
      {"exit", "crash", "exit status 0 during the call"},
      {"hang", "timeout", "did not return within 0.3 s", "--timeout 0.3"},
      {"refuse", "fail", "a legal call was refused: not today"},
      {"only-once", "fail", "repeated for timing", "--time"},
      {"decline", "unsupported", "three rows are too few"},
  };
  const Folder folder;
  for (const auto& expected : expectations) {
    if (std::string_view(expected.fault).starts_with("heap") && !has_plain_heap()) continue;
    INFO(std::string(expected.fault), " ", std::string(expected.options));
    const auto run =
        folder.results(fmt::format("run --function sgemv --M 1:6 --N 4 --jobs 1 --no-shrink {}", expected.options) +
                       misbehaving(expected.fault));
    CHECK(run.totals() == Totals{{"pass", 5}, {expected.status, 1}});
    CHECK(run.status == (expected.status == std::string("unsupported") ? 0 : 1));
    const auto third = run.of_type("case").at(2);
    CHECK(third["index"] == "2");
    CHECK_CONTAINS(third["reason"], expected.reason);
    CHECK(third["seconds"].empty());
  }
}

TEST_CASE("a huge input, of which no copy is kept, is still seen to change") {
  const Folder folder;
  const std::string run = "run --function sgemv --M 3 --N 6000000 --offA 1 --no-shrink";
  CHECK_CONTAINS(folder.ksweep(run + " --time" + misbehaving("none")).out, "OK: 1 pass");
  CHECK_CONTAINS(folder.ksweep(run + misbehaving("write-matrix")).out, "the input A was changed\n");
}

TEST_CASE("a failure is shown with the command that repeats it") {
  const Folder folder;
  const auto run = folder.ksweep("run --function sgemv --M 3 --N 40 --seed 7" + misbehaving("wrong"));
  const auto shown = lines_of(run.out);
  REQUIRE(shown.size() > 3);
  CHECK(shown[1] == "fail --function sgemv --M 3 --N 40");
  REQUIRE(shown[3].starts_with("    repeat: "));
  CHECK(lines_of(folder.shell(shown[3].substr(12)).out).at(2) == shown[2]);
  CHECK(run.out.find('\033') == std::string::npos);
}

TEST_CASE("on a terminal there is colour and a progress bar") {
  const auto run =
      Folder().shell("TERM=xterm NO_COLOR= script -qec 'ksweep sweep --function sgemv --budget 0.5' /dev/null");
  CHECK_CONTAINS(run.out, "\033[32mOK");
  CHECK_CONTAINS(run.out, " left ");
}

TEST_CASE("what a library prints reaches neither the console nor the results, unless its case fails") {
  const Folder folder;
  const auto quiet = folder.results("run --function sgemv --M 1:6" + misbehaving("print"));
  CHECK(quiet.totals() == Totals{{"pass", 6}});
  CHECK(quiet.out.find("type") == std::string::npos);
  CHECK(folder.results("run --function sgemv --M 3" + misbehaving("crash")).of_type("case").at(0)["printed"] ==
        "last words");
}

TEST_CASE("a backend that does not open is an error, and the others still run") {
  const std::vector<std::pair<std::string, std::string>> backends{
      {" -b " + build_path("tests/from_the_future.so").string(), "ABI version 99.0, and this ksweep has 1.2"},
      {" -b cpu_blas:library=/no/such/libblas.so", "/no/such/libblas.so"},
      {" -b cpu_blas:library=libm.so.6", "defines no BLAS routine"},
      {misbehaving("no-device"), "the device is unplugged"},
      {misbehaving("crash-on-open"), "it died while opening (SIGABRT)"},
  };
  const Folder folder;
  for (const auto& backend : backends) {
    const auto run =
        folder.results("run --function sgemv --M 2 --N 2" + backend.first + misbehaving("none,label=good"));
    CHECK(run.status == 2);
    CHECK_CONTAINS(run.err, backend.second);
    CHECK(run.totals() == Totals{{"pass", 1}});
    CHECK_CONTAINS(run.records.back()["errors"], "is unavailable");
  }
}

TEST_CASE("a run that executes no case is an error") {
  const Folder folder;
  const auto lacking = folder.results("run --function dgemm" + misbehaving("none"));
  CHECK(lacking.status == 2);
  CHECK(lacking.totals() == Totals{{"unsupported", 1}});
  const auto huge = folder.results("run --function sgemm --M 2000000000 --N 2000000000 --K 2000000000");
  CHECK(huge.status == 2);
  CHECK(huge.totals() == Totals{{"skipped", 1}});
}

TEST_CASE("no worker outlives the host, and finished cases outlive both") {
  const Folder folder;
  for (const std::string signal : {"KILL", "TERM"}) {
    const auto run = folder.shell(fmt::format(R"sh(
      ksweep run --function sgemv --M 1:6 --jobs 1 --out {0}.jsonl {1} & host=$!
      until [ "$(grep -sc '"case"' {0}.jsonl)" = 2 ]; do sleep 0.05; done
      worker=$(pgrep -P $host)
      kill -{0} $host; wait $host; echo "status $?"
      for try in $(seq 100); do
        grep -qs '^State:.[RS]' /proc/$worker/status || {{ echo "worker ${{worker:+gone}}"; break; }}
        sleep 0.05
      done)sh",
                                              signal, misbehaving("hang")));
    CHECK_CONTAINS(run.out, "worker gone");
    CHECK_CONTAINS(run.out, signal == "KILL" ? "status 137" : "status 2");
    const auto records = read_records(folder / (signal + ".jsonl"));
    CHECK(records.at(2)["status"] == "pass");
    CHECK(records.back()["type"] == (signal == "KILL" ? "case" : "end"));
  }
}

TEST_CASE("a function that the host does not know is walked and guarded, and never passes") {
  const Folder folder;
  const auto backend = " -b " + build_path("tests/own_function.so").string();
  const auto sweep = folder.results("sweep --full" + backend);
  CHECK(sweep.status == 0);
  CHECK(sweep.totals() == Totals{{"unchecked", 5 * 2 * 3}});
  CHECK_FALSE(folder.results("run --function scan --time" + backend).of_type("case").at(0)["seconds"].empty());

  const auto pair = "run --function scan --length 1,100 --data real" + backend + backend;
  CHECK(folder.ksweep(pair + ":sums=double").status == 0);
  CHECK(folder.ksweep(pair + ":scale=1.01").status == 1);
}

}  // namespace ksweep::test

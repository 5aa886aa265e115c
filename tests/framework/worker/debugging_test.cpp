#include "support/builds.hpp"
#include "support/sanitizer.hpp"

namespace ksweep::test {

TEST_CASE("a crash or hang has a backtrace, and says whether it touched a guard page") {
  struct Expectation {
    const char* fault;
    const char* reason;
    const char* frame;
  };
  const std::vector<Expectation> expectations{
      {"over-read", "2 elements past the end of x", "go_astray+"},
      {"null", "at 0x0, which is in no guard page", "go_astray+"},
      {"stack", "which is in no guard page", "recurse+"},
      {"spoilt-frame", "1 element past the end of x", "read_with_spoilt_frame+"},
      {"hang", "did not return", "go_astray+"},
  };
  const Folder folder;
  for (const auto& expected : expectations) {
    const auto run = folder.results("run --function scopy --N 3 --timeout 0.3 --no-shrink" + troubled(expected.fault));
    INFO(run.out);
    CHECK_CONTAINS(run.out, "    #0 ");
    CHECK(run.out.find("libffi") == std::string::npos);
    for (const char* type : {"case", "finding"}) {
      const Record record = run.of_type(type).at(0);
      CHECK_CONTAINS(record["reason"], expected.reason);
      CHECK_CONTAINS(record["backtrace"], expected.frame);
      CHECK_CONTAINS(record["backtrace"], "troubled.c:");
      CHECK(record["backtrace"].find("(ksweep+") == std::string::npos);
    }
  }
  CHECK(folder.ksweep("report results.jsonl --out r.xml --out r.html").status == 1);
  for (const char* report : {"r.xml", "r.html"}) CHECK_CONTAINS(read_file(folder / report), "go_astray+");
}

TEST_CASE("--in-process calls the backend in ksweep's own process") {
  const Folder folder;
  const auto run =
      folder.shell("sh -c " + shell_quote("echo $$; exec ksweep run --function scopy --N 1:9:1 --in-process" +
                                          troubled("wrong,env.TROUBLED_NAME=named")));
  CHECK_CONTAINS(run.out, "named on process " + lines_of(run.out).at(0));
  CHECK_CONTAINS(run.out, "FAILED: 8 pass, 1 fail");
  CHECK_CONTAINS(folder.ksweep("run --function scopy --in-process -b cpu_blas -b cpu_blas").err, "one backend");
  CHECK_CONTAINS(folder.ksweep("run --function scopy --in-process -b cpu_blas:env.LD_PRELOAD=x").err, "too late");

  if (!can_run("gdb -nx -batch -ex run --args true | grep 'exited normally'")) return;
  const auto debugged = folder.shell("gdb -nx -batch -ex run -ex bt --args ksweep run --function scopy --in-process" +
                                     troubled("over-read"));
  CHECK_CONTAINS(debugged.out, "received signal SIGSEGV");
  CHECK_CONTAINS(debugged.out, "in go_astray (");
}

TEST_CASE("--launcher starts every worker, and is kept in replays") {
  const Folder folder;
  const auto run = folder.results("run --function scopy --N 3 --no-shrink --launcher \"env 'TROUBLED_NAME=a b'\"" +
                                  troubled("wrong"));
  CHECK_CONTAINS(run.out, "a b on process");
  CHECK_CONTAINS(folder.ksweep(shell_line(run.of_type("finding").at(0).replay)).out, "a b on process");
  const auto absent = folder.ksweep("run --function scopy --launcher ./absent");
  CHECK(absent.status == 2);
  CHECK_CONTAINS(absent.err, "cannot start ./absent");
  CHECK_CONTAINS(folder.ksweep("run --function scopy --launcher ''").err, "the command is empty");
}

TEST_CASE("an error that valgrind reports fails its case") {
  if (!has_plain_heap() || !can_run("valgrind --version")) return;
  const auto arguments = "run --function scopy --N 2,3 -j 1 --no-shrink" + troubled("heap-over-read");
  const Folder folder;
  CHECK(folder.ksweep(arguments).status == 0);
  const auto run = folder.results(arguments + " --launcher valgrind");
  CHECK(run.totals() == StatusCounts{{"crash", 1}, {"pass", 1}});
  CHECK_CONTAINS(run.out, "the launcher reported: Invalid read of size 4");
}

}  // namespace ksweep::test

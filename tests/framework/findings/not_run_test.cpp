#include "backends.hpp"

namespace ksweep::test {

TEST_CASE("functions that a budget did not reach make the sweep incomplete") {
  const auto run = Folder().ksweep("sweep --function blas --budget 1e-9" + declining());
  check_status(run, 2);
  CHECK_CONTAINS(run.out, "INCOMPLETE");
  CHECK_CONTAINS(run.err, "the budget was spent, and no case of dcopy was run");
}

TEST_CASE("each name given to --function needs a case on some backend") {
  const Folder folder;
  folder.write("cases.txt", "--function scopy\n--function sgemv\n");
  for (const std::string command : {"sweep --max-size 2", "run", "run cases.txt"}) {
    const auto run = folder.ksweep(command + " --function scopy,gemm" + declining());
    check_status(run, 2);
    CHECK_CONTAINS(run.err, "no case of gemm was run");
    check_status(folder.ksweep(command + " --function copy,blas" + declining()), 0);
  }
  check_status(folder.ksweep("run cases.txt" + declining()), 2);  // a suite asks for its functions too
  const auto second = " -b cpu_blas:library=" + build_path("tests/worsening.so").string();
  check_status(folder.ksweep("run --function scopy,ddot" + declining() + second), 0);
}

TEST_CASE("shards are incomplete only if none of them ran a function") {
  const Folder folder;
  const auto merged = [&](const std::string& functions) {
    for (const std::string shard : {"1/2", "2/2"})
      folder.ksweep("run --out 'r{shard}.jsonl' --function " + functions + " --shard " + shard + declining());
    return folder.ksweep("report r1.jsonl r2.jsonl --out a.md");
  };
  check_status(merged("scopy,dcopy"), 0);
  check_status(merged("scopy,dcopy,sgemv"), 2);
}

TEST_CASE("a run skips what a crash or hang that keeps coming would strike") {
  for (const std::string flags : {"", "--no-shrink"}) {
    const auto crashes = Folder().results("run --function dcopy --N 11:510 " + flags + worsening("abort"));
    check_status(crashes, 1);
    CHECK(crashes.totals()["skipped"] >= 400);
    CHECK_CONTAINS(crashes.out, " skipped\n");
  }
  const auto hangs = Folder().results("run --function dcopy --N 11:510 --timeout 0.05 --no-shrink" + worsening("hang"));
  CHECK(hangs.totals()["timeout"] == 8);
  CHECK(hangs.totals()["skipped"] == 492);
}

TEST_CASE("a run stops once three functions have done nothing but hang") {
  const auto run =
      Folder().ksweep("run --function ddot,daxpy,dcopy,scopy --N 11:15 --timeout 0.05 --no-shrink" + worsening("hang"));
  check_status(run, 2);
  CHECK_CONTAINS(run.err, "daxpy, dcopy and ddot hung and no call returned in between; no case of scopy was run");
  const auto some = Folder().results("run --function ddot,daxpy,dcopy,scopy --N 7:12 --timeout 0.1 --no-shrink" +
                                     worsening("hang-at-7"));
  CHECK(some.totals()["pass"] == 20);
}

}  // namespace ksweep::test

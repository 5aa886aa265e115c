// ddot's fault is one that seeds 3 and 4 meet, and seed 1 does not. Each of them meets dcopy's once or twice.
#include "backends.hpp"

namespace ksweep::test {
namespace {

std::string sweep_with(const std::string& faults, int seed) {
  return "sweep --function ddot,dcopy,daxpy --max-size 33 --calling once --seed " + std::to_string(seed) +
         worsening(faults);
}

}  // namespace

TEST_CASE("a rare fault that the baseline's seed cannot meet is shown, and leaves the run undecided") {
  const Folder folder;
  folder.ksweep(sweep_with("some-values:copy-one-case", 1) + "--write-baseline a.toml");
  REQUIRE(read_file(folder / "a.toml").find("function = \"ddot\"") == std::string::npos);
  const auto sweep = sweep_with("some-values:copy-one-case", 3) + "--baseline a.toml ";
  const auto run = folder.ksweep(sweep + "--out r.jsonl --out r.xml");
  check_status(run, 0);
  CHECK_CONTAINS(run.out, "ddot: wrong value");
  CHECK_CONTAINS(run.out, "the new failures of ddot may be as old");
  CHECK_CONTAINS(run.out, "UNDECIDED: ");
  CHECK_CONTAINS(read_file(folder / "r.xml"), "undecided fail");
  CHECK(read_file(folder / "r.xml").find("<failure") == std::string::npos);
  const auto stored = folder.ksweep("report r.jsonl");
  check_status(stored, 0);
  CHECK_CONTAINS(stored.out, "UNDECIDED: ");

  folder.ksweep(sweep + "--write-baseline a.toml");
  CHECK_CONTAINS(folder.ksweep(sweep).out, "OK: ");
}

TEST_CASE("under another seed, a new fault fails the run unless the baseline may well have missed it") {
  struct Change {
    std::string why;
    int seed;
    std::string before;
    std::string added;
  };
  for (const auto& change :
       std::vector<Change>{{"the baseline's own cases show it", 4, "copy-one-case", "some-values"},
                           {"it has the baseline's seed", 3, "copy-one-case", "some-values"},
                           {"the library had no fault", 1, "none", "some-values"},
                           {"the library had no rare fault", 1, "edge-1", "some-values"},
                           {"it is frequent", 1, "copy-one-case", "constant"},
                           {"it is a known one that has spread", 1, "copy-one-case:edge-1", "edge-2"},
                           {"another function has changed", 1, "copy-one-case", "some-values:edge-1"}}) {
    const Folder folder;
    folder.ksweep(sweep_with(change.before, change.seed) + "--write-baseline a.toml");
    const auto run = folder.ksweep(sweep_with(change.before + ":" + change.added, 3) + "--baseline a.toml");
    CHECK_MESSAGE(run.status == 1, change.why, "\n", run.out);
  }
}

TEST_CASE(
    "a failure that does not repeat is undecided with the baseline's seed only if its function is known to stray") {
  for (const auto& [before, status] : {std::pair<std::string, int>("copy-one-case:reads", 0), {"copy-one-case", 1}}) {
    const Folder folder;
    folder.ksweep(sweep_with(before, 1) + "--write-baseline a.toml");
    const auto run = folder.ksweep(sweep_with(before + ":once:,env.MARK=mark,env.END=", 1) + "--baseline a.toml");
    check_status(run, status);
    CHECK_CONTAINS(run.out, "daxpy: wrong value");
    CHECK_CONTAINS(run.out, status == 0 ? "UNDECIDED: " : "FAILED: ");
  }
}

TEST_CASE("a baseline of solvers with ragged faults passes other seeds, even where nothing judges their values") {
  if (!system_library("liblapacke.so.3") || !has_version("cpu_blas", "OpenBLAS 0.3.21")) return;
  const Folder folder;
  const std::string sweep = "sweep -j 1 -b cpu_blas:threads=1 --function dbbcsd,zunbdb,zuncsd2by1,zstemr --seed ";
  folder.ksweep(sweep + "1 --write-baseline a.toml");
  CHECK_CONTAINS(read_file(folder / "a.toml"), "frequency = 0.");
  for (const char* seed : {"1", "2", "3"}) {
    const auto run = folder.ksweep(sweep + seed + " --baseline a.toml");
    check_status(run, 0);
    CHECK_MESSAGE((run.out.find("\nOK: ") == std::string::npos || run.out.find("none new") != std::string::npos),
                  run.out);
  }
}

}  // namespace ksweep::test

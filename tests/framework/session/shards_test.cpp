#include <set>

#include "base/random_stream.hpp"
#include "supervisor/share.hpp"
#include "support/runs.hpp"

namespace ksweep::test {
namespace {

// Tests may themselves run in a cluster's job.
constexpr const char* no_launcher = "unset ENVIRONMENT $(env | grep -oE '^(SLURM|OMPI|PMI|MPI|FLUX|PALS)[A-Z_]*'); ";

void run_shards(const Folder& folder, const std::string& command, const std::string& name, int count) {
  folder.shell(fmt::format("for i in $(seq {0}); do ksweep {1} --shard $i/{0} --out '{2}-{{shard}}.jsonl'; done", count,
                           command, name));
}

}  // namespace

TEST_CASE("shards divide any walk evenly, and what was taken is not given again") {
  RandomStream rng{1};
  for (int round = 0; round < 200; ++round) {
    const uint64_t size = rng.below(200);
    const uint64_t count = 1 + rng.below(12);
    std::vector<int> times(size);
    for (uint64_t number = 1; number <= count; ++number) {
      Share share(size, {number, count});
      CHECK(share.size() - size / count <= 1);
      for (int i = 0; i < 50; ++i) {
        if (const uint64_t index = rng.below(size + 20); share.take(index)) ++times.at(index);
      }
      while (share.remaining() > 0) ++times.at(share.take_next());
    }
    CHECK(std::ranges::count(times, 1) == size);
  }
}

TEST_CASE("a shard is not tied to one value of the fastest option") {
  std::set<uint64_t> values;
  for (uint64_t round = 0; round < 40; ++round) values.insert(Shard{2, 4}.index_in(round) % 4);
  CHECK(values.size() == 4);
}

TEST_CASE("shards merge to one run, and a report names those that are missing, unfinished or repeated") {
  const Folder folder;
  REQUIRE(folder.ksweep(watched_run() + " --out whole.jsonl").status == 0);
  run_shards(folder, watched_run(), "r", 4);
  CHECK(folder.ksweep("report r-*.jsonl --out merged.jsonl").status == 0);
  CHECK((lines_in(folder / "merged.jsonl") == lines_in(folder / "whole.jsonl")));
  CHECK(folder.shell("cat r-*.jsonl | ksweep report - --out a.md").status == 0);
  CHECK(folder.ksweep("compare whole.jsonl r-*.jsonl").status == 0);

  const auto check_incomplete = [&](const std::string& command, const std::string& reason) {
    const auto report = folder.shell(command + " --out a.md --out a.jsonl");
    CHECK(report.status == 2);
    CHECK_CONTAINS(report.err, reason);
    CHECK_CONTAINS(read_file(folder / "a.md"), "INCOMPLETE");
    CHECK(folder.ksweep("report a.jsonl --out b.md").status == 2);
  };
  check_incomplete("ksweep report r-[134].jsonl", "watched: shard 2 of 4 is missing");
  check_incomplete("cat r-[13].jsonl | ksweep report -", "shards 2 and 4 of 4 are missing");
  check_incomplete("ksweep report r-*.jsonl r-3.jsonl", "shard 3 of 4 is there twice");
  check_incomplete("head -20 r-4.jsonl >cut.jsonl; ksweep report r-[123].jsonl cut.jsonl",
                   "cut.jsonl: shard 4 of 4 is incomplete");
  for (const std::string other : {"--seed 2", "--M 31", "--strict"}) {
    folder.ksweep(watched_run() + " --shard 4/4 --out other.jsonl " + other);
    check_incomplete("ksweep report r-[123].jsonl other.jsonl", "shards are merged only if");
  }

  // A merged file is a run like any other.
  folder.ksweep("report r-[12].jsonl --out half.jsonl");
  CHECK(folder.ksweep(watched_run() + " --resume --out half.jsonl").status == 0);
  CHECK((lines_in(folder / "half.jsonl") == lines_in(folder / "whole.jsonl")));
}

TEST_CASE("the shards' findings are joined, and the merged file gives the baseline") {
  const Folder folder;
  const auto sweep = planted_sweep("k-tail");
  run_shards(folder, sweep, "r", 3);
  const auto merged = folder.results("report r-*.jsonl");
  CHECK(merged.status == 1);
  REQUIRE(merged.of_type("finding").size() == 1);
  CHECK(merged.of_type("finding")[0]["count"] == std::to_string(merged.totals()["fail"]));

  CHECK_CONTAINS(folder.ksweep(sweep + "--shard 1/3 --write-baseline known.toml").err, "merge the shards");
  CHECK(folder.ksweep(sweep + "--resume --out results.jsonl --write-baseline known.toml").status == 1);
  run_shards(folder, sweep + "--baseline known.toml", "r", 3);
  CHECK(folder.ksweep("report r-*.jsonl --out a.md").status == 0);
}

TEST_CASE("coverage is lost only if no shard has it") {
  const Folder folder;
  folder.write("a.toml", "format = 1\n[[coverage]]\nfunctions = ['sgemv']\n");
  const auto run = "run --function sgemv --baseline a.toml -b " + test_plugin("misbehaving") + ":fault=decline ";
  run_shards(folder, run + "--M 2,3", "some", 2);
  CHECK(folder.ksweep("report some-*.jsonl --out a.md").status == 0);
  run_shards(folder, run + "--M 3,3", "none", 2);
  CHECK_CONTAINS(folder.ksweep("report none-*.jsonl --out a.md").out, "lost coverage: sgemv no longer runs");
}

TEST_CASE("--shard auto takes its place and its device from the launcher") {
  const std::string task = "SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2 SLURM_LOCALID=1 SLURM_NTASKS=8 ENVIRONMENT=BATCH ";
  const std::string script = "SLURM_PROCID=0 SLURM_LOCALID=0 SLURM_NTASKS=8 ENVIRONMENT=BATCH ";
  const std::string array =
      "SLURM_ARRAY_TASK_ID=14 SLURM_ARRAY_TASK_MIN=10 SLURM_ARRAY_TASK_STEP=2 SLURM_ARRAY_TASK_COUNT=5 ";
  const std::vector<std::array<std::string, 3>> places{
      {task, "2/2", "device 1"},
      {script + array, "3/5", "device 0"},
      {task + array, "6/10", "device 1"},
      {task + "OMPI_COMM_WORLD_RANK=6 OMPI_COMM_WORLD_SIZE=7 OMPI_COMM_WORLD_LOCAL_RANK=5", "7/7", "device 2"},
      {task + "FLUX_TASK_RANK=4 FLUX_JOB_SIZE=6 FLUX_TASK_LOCAL_ID=2 FLUX_JOB_NNODES=2", "5/6", "device 2"},
      {"PMI_RANK=3 PMI_SIZE=6 FLUX_TASK_RANK=3 FLUX_JOB_SIZE=6 FLUX_TASK_LOCAL_ID=1", "4/6", "device 1"},
      {"PALS_RANKID=7 PMI_SIZE=8 PALS_LOCAL_RANKID=2 PALS_LOCAL_SIZE=4", "8/8", "device 2"},
      {"PMI_RANK=8 PMI_SIZE=9 PALS_RANKID=8 PALS_LOCAL_RANKID=1", "9/9", "device 1"},
      {"PMI_RANK=0 PMI_SIZE=3 MPI_LOCALRANKID=0", "1/3", "device 0"}};
  const Folder folder;
  const auto run = " ksweep " + watched_run() + " --shard auto --out ";
  for (const auto& [variables, shard, device] : places) {
    CHECK(folder.shell(no_launcher + variables + run + "'r-{shard}.jsonl'").status == 0);
    const auto first = read_records(folder / fmt::format("r-{}.jsonl", shard[0])).at(0);
    CHECK(first["shard"] == shard);
    CHECK_CONTAINS(first["backends"], device);
  }
  CHECK_CONTAINS(folder.shell(no_launcher + script + run + "a.jsonl").err, "not started by srun");
  CHECK_CONTAINS(folder.shell(no_launcher + ("PALS_RANKID=1" + run) + "a.jsonl").err, "export that number as PMI_SIZE");
  CHECK_CONTAINS(folder.shell(no_launcher + task + run + "a.jsonl").err, "every shard would write a.jsonl");
  CHECK_CONTAINS(folder.shell(no_launcher + array + "SLURM_ARRAY_TASK_MAX=30" + run + "a.jsonl").err,
                 "not evenly spaced");
  for (const std::string bad : {"0/4", "5/4", "1/0", "2", "a/b", "''", "1/99999999999"})
    CHECK_CONTAINS(folder.ksweep("run ktest --shard " + bad).err, "--shard: ");
  CHECK_CONTAINS(folder.ksweep("run ktest --out 'r-{shard}.jsonl'").err, "needs --shard");
}

TEST_CASE("under Open MPI, a shard that fails does not cut the others short") {
  const Folder folder;
  if (folder.shell("mpirun --version | grep 'Open MPI'").status != 0) {
    fmt::print("SKIPPED: Open MPI is not installed\n");
    return;
  }
  const auto run = "run --function sgemv --M 1:4 --N 1 -b " + test_plugin("misbehaving") + ":fault=wrong";
  REQUIRE(folder.ksweep(run + " --out whole.jsonl").status == 1);
  folder.write(
      "rank.sh",
      fmt::format("[ $OMPI_COMM_WORLD_RANK != 0 ] || sleep 3\nexec ksweep {} --shard auto --out 'r-{{shard}}.jsonl'\n",
                  run));
  CHECK(
      folder.shell(std::string(no_launcher) + "timeout 120 mpirun --allow-run-as-root --oversubscribe -n 4 sh rank.sh")
          .status == 1);
  CHECK(folder.ksweep("report r-*.jsonl --out merged.jsonl").status == 1);
  CHECK(lines_in(folder / "merged.jsonl") == lines_in(folder / "whole.jsonl"));
}

}  // namespace ksweep::test

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/random_stream.hpp"
#include "support/runs.hpp"

namespace ksweep::test {
namespace {

// Workers keep the host's folder.
std::vector<pid_t> processes_in(const Folder& folder) {
  std::vector<pid_t> found;
  std::error_code gone;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    if (std::isdigit(entry.path().filename().c_str()[0]) != 0 && equivalent(entry.path() / "cwd", folder / ".", gone))
      found.push_back(std::stoi(entry.path().filename()));
  }
  return found;
}

template <class Condition>
bool comes_true(Condition condition) {
  for (int milliseconds = 0; milliseconds < 30'000 && !condition(); ++milliseconds) usleep(1000);
  return condition();
}

// Starts a run that cannot finish, and returns once its file has this size.
pid_t start_held_run(const Folder& folder, uint64_t bytes) {
  const auto line = fmt::format("cd {} && HOLD=1 exec {} {} --out cut.jsonl >log 2>&1", (folder / ".").string(),
                                build_path("bin/ksweep").string(), watched_run());
  const pid_t host = fork();
  if (host == 0) {
    std::signal(SIGINT, SIG_DFL);
    execl("/bin/sh", "sh", "-c", line.c_str(), nullptr);
    _exit(1);
  }
  std::error_code absent;
  CHECK(comes_true([&] {
    return bytes == 0 || (exists(folder / "cut.jsonl") && file_size(folder / "cut.jsonl", absent) >= bytes);
  }));
  return host;
}

void check_resumes(const Folder& folder, const std::vector<std::string>& whole) {
  const size_t finished = lines_in(folder / "cut.jsonl").size();
  CHECK(finished < whole.size());
  CHECK(folder.ksweep("report cut.jsonl --out report.md").status == 2);
  const auto resumed = folder.shell("rm -f calls; CALLS=calls ksweep " + watched_run() + " --out cut.jsonl --resume");
  CHECK_MESSAGE(resumed.status == 0, resumed.err);
  CHECK(read_file(folder / "calls").size() == whole.size() - finished);
  CHECK((lines_in(folder / "cut.jsonl") == whole));
  CHECK(folder.ksweep("report cut.jsonl --out report.md").status == 0);
}

std::vector<std::string> whole_watched_run(const Folder& folder) {
  CHECK(folder.ksweep(watched_run() + " --out whole.jsonl").status == 0);
  return lines_in(folder / "whole.jsonl");
}

}  // namespace

TEST_CASE("a run that is killed at any moment resumes with every case once, and leaves no worker") {
  const Folder folder;
  const auto whole = whole_watched_run(folder);
  REQUIRE(whole.size() == 900);
  RandomStream rng{10};
  for (int round = 0; round < 20; ++round) {
    const int signal = std::array{SIGKILL, SIGTERM, SIGKILL, SIGINT}[round % 4];
    CAPTURE(round);
    remove(folder / "cut.jsonl");
    const pid_t host = start_held_run(folder, round < 3 ? 0 : rng.below(file_size(folder / "whole.jsonl") * 3 / 4));
    usleep(rng.below(20'000));
    kill(host, signal);
    waitpid(host, nullptr, 0);
    CHECK(comes_true([&] { return processes_in(folder).empty(); }));
    check_resumes(folder, whole);
  }
}

TEST_CASE("a SIGTERM to every process of a job, as Slurm sends it, is no crash") {
  const Folder folder;
  const pid_t host = start_held_run(folder, 20'000);
  CHECK_CONTAINS(folder.ksweep(watched_run() + " --out cut.jsonl --resume").err, "another run is writing it");
  for (const pid_t process : processes_in(folder)) {
    if (process != host) kill(process, SIGTERM);
  }
  usleep(100'000);
  kill(host, SIGTERM);
  waitpid(host, nullptr, 0);
  check_resumes(folder, whole_watched_run(folder));
}

TEST_CASE("a full disk is named, and loses nothing that was written") {
  const Folder folder;
  const auto full = folder.shell("ROOM=50001 ksweep " + watched_run() + " --jobs 1 --out cut.jsonl");
  CHECK(full.status == 2);
  CHECK_CONTAINS(full.err, "cannot write cut.jsonl: File too large");
  CHECK(file_size(folder / "cut.jsonl") == 50'001);
  check_resumes(folder, whole_watched_run(folder));
}

TEST_CASE("a file may be cut at any byte of its first and last lines") {
  const Folder folder;
  const auto run =
      watched_run().substr(0, watched_run().find("--M")) + "--M 1:3 -b " + test_plugin("watched") + " -b cpu_blas";
  REQUIRE(folder.ksweep(run + " --out whole.jsonl").status == 0);
  const auto text = read_file(folder / "whole.jsonl");
  const size_t first_end = text.find('\n');
  const size_t last_start = text.rfind('\n', text.size() - 2);
  for (const size_t size :
       {size_t{0}, size_t{5}, first_end, first_end + 1, last_start, last_start + 9, text.size() - 1, text.size()}) {
    CAPTURE(size);
    folder.write("cut.jsonl", text.substr(0, size));
    CHECK(folder.ksweep(run + " --out cut.jsonl --resume --out all.csv").status == 0);
    CHECK(lines_in(folder / "cut.jsonl") == lines_in(folder / "whole.jsonl"));
    CHECK(read_records(folder / "cut.jsonl").back()["totals"] == read_records(folder / "whole.jsonl").back()["totals"]);
    CHECK(lines_of(read_file(folder / "all.csv")).size() == 7);
  }
}

TEST_CASE("a resumed sweep has the findings and the baseline of a whole one") {
  const Folder folder;
  const auto sweep = planted_sweep("k-tail+reads-past-c");
  REQUIRE(folder.ksweep(sweep + "--out whole.jsonl --write-baseline whole.toml").status == 1);
  const auto text = read_file(folder / "whole.jsonl");
  folder.write("cut.jsonl", text.substr(0, text.size() * 2 / 3));
  CHECK(folder.ksweep(sweep + "--out cut.jsonl --resume --write-baseline cut.toml").status == 1);
  CHECK(lines_in(folder / "cut.jsonl").size() == lines_in(folder / "whole.jsonl").size());
  const auto summaries = [&](const std::string& name) {
    std::vector<std::string> causes;
    for (const auto& line : lines_in(folder / name, "finding")) causes.push_back(line.substr(0, line.find(';')));
    return causes;
  };
  CHECK(summaries("whole.jsonl").size() == 2);
  CHECK(summaries("cut.jsonl") == summaries("whole.jsonl"));
  CHECK(read_file(folder / "cut.toml") == read_file(folder / "whole.toml"));
  // The earlier failures are judged by the baseline too.
  CHECK(folder.ksweep(sweep + "--out cut.jsonl --resume --baseline whole.toml").status == 0);
}

TEST_CASE("a budget that was spent is not spent again") {
  const Folder folder;
  const auto sweep = "sweep --budget 0.1 --max-size 4 --out all.jsonl --resume -b " + test_plugin("watched");
  REQUIRE(folder.ksweep(sweep).status == 0);
  const auto first = lines_in(folder / "all.jsonl");
  CHECK(folder.ksweep(sweep).status == 0);
  CHECK((lines_in(folder / "all.jsonl") == first));
}

TEST_CASE("another run's file is refused, and left as it is") {
  const Folder folder;
  std::filesystem::copy_file(test_plugin("planted"), folder / "libblas.so");
  const std::string run = "run --function sgemm --M 1:4 --N 2 --K 2 --out a.jsonl ";
  const std::string library = " -b cpu_blas:library=./libblas.so";
  REQUIRE(folder.ksweep(run + library).status == 0);
  const auto text = read_file(folder / "a.jsonl");
  const auto check_refused = [&](const std::string& arguments, const std::string& reason) {
    const auto before = read_file(folder / "a.jsonl");
    const auto refused = folder.ksweep(run + "--resume " + arguments);
    CHECK(refused.status == 2);
    CHECK_CONTAINS(refused.err, reason);
    CHECK(read_file(folder / "a.jsonl") == before);
  };
  check_refused("--seed 2" + library, "its seed is '1', and this run's is '2'");
  check_refused("--M 5" + library, "another suite");
  check_refused("--strict" + library, "--strict");
  check_refused("--shard 1/2" + library, "its shard is '1/1'");
  check_refused("", "its library is");
  check_refused("--best --time" + library, "does not go with");

  const auto lines = lines_of(text);
  folder.write("a.jsonl", lines[0] + "\n" + lines[1] + "\n" + lines[1] + "\n");
  check_refused(library, "line 3: case ");
  folder.write("a.jsonl", lines[0] + "\nnonsense\n" + lines[1] + "\n");
  check_refused(library, "line 2: the line is not one whole JSON object");
  folder.write("a.jsonl", "my notes");
  check_refused(library, "this is not a results file");
  folder.write("a.jsonl", text);
  folder.shell("echo rebuilt >>libblas.so");
  check_refused(library, "has changed since");
  CHECK_CONTAINS(folder.ksweep("run ktest --resume --out a.html").err, "--resume needs the results file");
}

TEST_CASE("a kernel that was edited is another library") {
  if (!has_backend("opencl_blas:provider=builtin")) return;
  const Folder folder;
  std::filesystem::copy(source_path("examples/kernels"), folder / ".");
  const std::string run =
      "run --function sgemm --order column --M 8 --N 8 --K 8 -b opencl_blas:kernel=edge_bug.toml --out a.jsonl "
      "--resume";
  CHECK(folder.ksweep(run).err == "");
  CHECK(folder.ksweep(run).err == "");
  CHECK_CONTAINS(folder.shell("echo '// edited' >>edge_bug.cl; ksweep " + run).err, "its library is");
}

TEST_CASE("an output replaces no file of the backend") {
  const Folder folder;
  std::filesystem::copy_file(test_plugin("watched"), folder / "mine.so");
  CHECK_CONTAINS(folder.ksweep("run --function sgemv -b ./mine.so --write-baseline mine.so").err, "is an input");
  CHECK(file_size(folder / "mine.so") == std::filesystem::file_size(test_plugin("watched")));
}

}  // namespace ksweep::test

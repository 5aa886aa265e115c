#include <fmt/ranges.h>

#include <array>
#include <filesystem>

#include "reports/results_text.hpp"

namespace ksweep::test {
namespace {

constexpr std::array replaced_files{"r.jsonl", "r.html", "r.xml", "r.csv", "r.md", "r.dat"};

// A folder with a finished run's files, and copies of them.
class EarlierFiles : public Folder {
 public:
  EarlierFiles() {
    REQUIRE(ksweep("run --function sdot --N 1:3" + outputs()).status == 0);
    for (const char* name : replaced_files) texts_[name] = read_file(*this / name);
  }

  static std::string outputs() { return fmt::format(" --out {}", fmt::join(replaced_files, " --out ")); }

  void check_kept() const {
    for (const auto& kept : texts_) CHECK_MESSAGE((read_file(*this / kept.first) == kept.second), kept.first);
  }

  std::string drafts() const { return shell("ls -A | grep unfinished").out; }

  // Signals a run of six cases once two are stored; the third hangs as long as the file `hold` is there.
  Result stop_run(const std::string& signal) const {
    return shell(fmt::format(R"sh(
      touch hold; ksweep {} & host=$!
      until [ "$(grep -sc '"case"' r.jsonl.unfinished)" = 2 ] || ! cmp -s r.jsonl {}; do sleep 0.02; done
      kill -{} $host; wait $host; rm hold)sh",
                             held_run(), copy_of_results(), signal));
  }

  static std::string held_run() {
    return "run --function scopy --N 1:6 --jobs 1" + test_backend("choosy", "env.WAITS_AT=3") + outputs();
  }

 private:
  std::string copy_of_results() const {
    write("copy", texts_.at("r.jsonl"));
    return "copy";
  }

  std::map<std::string, std::string> texts_;
};

TEST_CASE("a run that is stopped leaves the earlier files, and can be resumed") {
  for (const char* signal : {"KILL", "TERM"}) {
    CAPTURE(signal);
    const EarlierFiles folder;
    folder.stop_run(signal);
    folder.check_kept();
    CHECK(folder.drafts() == "r.jsonl.unfinished\n");
    CHECK_CONTAINS(folder.ksweep("report r.jsonl --out old.md").err, "older than the run in r.jsonl.unfinished");
    CHECK_CONTAINS(folder.ksweep("report r.jsonl.unfinished --out r.jsonl").err, "would be overwritten");

    const auto resumed = folder.ksweep(EarlierFiles::held_run() + " --resume");
    CHECK_MESSAGE(resumed.status == 0, resumed.err);
    CHECK_CONTAINS(resumed.out, "2 cases came from");
    CHECK_CONTAINS(folder.ksweep("report r.jsonl --out new.md").out, "OK: 6 pass");
    CHECK(lines_of(read_file(folder / "r.csv")).size() == 7);
    CHECK(folder.drafts() == "");
  }
}

TEST_CASE("a run that executes nothing, and a comparison of nothing, leave the earlier files") {
  const EarlierFiles folder;
  folder.write("none.jsonl", ResultsText("a").add("sdot", "unsupported").whole());
  for (const std::string& command : {"run --function scopy --N 5" + test_backend("choosy", "largest=0"),
                                     std::string("report none.jsonl"), std::string("compare none.jsonl none.jsonl")}) {
    const auto result = folder.ksweep(command + EarlierFiles::outputs());
    CHECK(result.status == 2);
    CHECK_CONTAINS(result.err, "r.html is left as it was");
    folder.check_kept();
    CHECK(folder.drafts() == "");
  }
  CHECK(folder.ksweep("compare r.jsonl --out r.html").status == 2);
  folder.check_kept();
}

TEST_CASE("a reader that leaves, or a full disk, costs no earlier file") {
  const EarlierFiles folder;
  // The pipe has no reader by the time that ksweep starts.
  for (const std::string rest : {"--N 1:3 --resume", "--N 9"}) {
    folder.shell("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; ksweep run >&4 --function sdot " + rest +
                 EarlierFiles::outputs());
    folder.check_kept();
  }
  const auto full = folder.shell("trap '' XFSZ; ulimit -f 8; ksweep report r.jsonl --out r.html");
  CHECK_CONTAINS(full.err, "cannot write r.html");
  CHECK(!exists(folder / "r.html.unfinished"));
  folder.check_kept();
}

TEST_CASE("a file that is replaced keeps its links and permissions") {
  const Folder folder;
  folder.write("in.jsonl", ResultsText("a").add("sdot").whole());
  REQUIRE(folder
              .shell("mkdir far; for f in far/soft.md hard.md private.md; do seq 999 >$f; done; chmod 600 private.md;"
                     "ln -s far/soft.md soft.md; ln -s far/new.md dangling.md; ln hard.md twin.md;"
                     "ksweep report in.jsonl --out plain.md --out soft.md --out dangling.md --out hard.md "
                     "--out private.md")
              .status == 0);
  for (const char* name : {"far/soft.md", "far/new.md", "twin.md", "private.md"})
    CHECK_MESSAGE(read_file(folder / name) == read_file(folder / "plain.md"), name);
  CHECK(is_symlink(folder / "soft.md"));
  CHECK(folder.shell("stat -c %a private.md; find . -name '*.unfinished'").out == "600\n");
}

TEST_CASE("standard output and pipes are written, not replaced") {
  const Folder folder;
  folder.write("in.jsonl", ResultsText("a").add("sdot").whole());
  folder.shell("ln -s /dev/stdout out.md; (echo before; ksweep report in.jsonl --out out.md) >log");
  CHECK(read_file(folder / "log").starts_with("before\n## ksweep: OK"));
  CHECK_CONTAINS(read_file(folder / "log"), "\nOK: 1 pass\n");
  CHECK_CONTAINS(folder.shell("mkfifo pipe.md; cat pipe.md & ksweep report in.jsonl --out pipe.md; wait").out,
                 "## ksweep: OK");
  CHECK(is_fifo(folder / "pipe.md"));
}

}  // namespace
}  // namespace ksweep::test

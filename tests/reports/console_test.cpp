#include <unistd.h>

#include <iostream>
#include <regex>
#include <sstream>

#include "reports/progress_console.hpp"
#include "reports/results_text.hpp"

namespace ksweep::test {
namespace {

// Single spaces, so that a test does not depend on the widths of columns.
std::string squeezed(const std::string& text) { return std::regex_replace(text, std::regex(" +"), " "); }

std::string last_line(const std::string& text) { return lines_of(text).back(); }

Result report_of(const ResultsText& results, const std::string& flags = "") {
  const Folder folder;
  folder.write("r.jsonl", results.whole());
  auto result = folder.ksweep("report r.jsonl --out r.md " + flags);
  result.err = read_file(folder / "r.md");
  return result;
}

std::string measured(double seconds) {
  return fmt::format(R"("seconds":{},"clock":"measured","operations":2e6,"bytes":1e5)", seconds);
}

void check_fits(const std::string& text, size_t width) {
  for (const auto& line : lines_of(text)) CHECK_MESSAGE(line.size() <= width, line);
}

TEST_CASE("--time prints a row for each case, and report prints the same") {
  const Folder folder;
  const auto run = folder.ksweep("run --function sgemm --M 8,16 --N 8 --K 8 --time --time-limit 0.001 --out r.jsonl");
  CHECK_CONTAINS(squeezed(run.out), "Times, with --N 8 --K 8\n function M time GFLOP/s GB/s\n");
  CHECK(std::regex_search(squeezed(run.out), std::regex(R"(\n sgemm 16 [\d.]+ [num]s [\d.,]+ [\d.,]+\n)")));
  CHECK(folder.ksweep("report r.jsonl").out == run.out.substr(0, run.out.rfind(" (")) + "\n");
  CHECK_LACKS(folder.ksweep("run --function sgemm --M 8").out, "Times");
}

TEST_CASE("report prints the failures and findings that the run printed") {
  for (const char* command : {"run --N 1:8", "sweep --max-size 4"}) {
    const Folder folder;
    const auto run = folder.ksweep(
        fmt::format("{} --function scopy --jobs 1 --out r.jsonl {}", command, test_backend("choosy", "env.WRONG=1")));
    CHECK_CONTAINS(run.out, "repeat: ");
    CHECK(folder.ksweep("report r.jsonl").out == run.out.substr(0, run.out.rfind(" (")) + "\n");
  }
}

TEST_CASE("each backend has its time and rate, and the later ones a ratio") {
  const auto result =
      compare({ResultsText("a").add("sgemm --M 8", "pass", measured(1e-3)).add("sgemm", "pass", measured(1)),
               ResultsText("b").add("sgemm --M 8", "pass", measured(4e-3)).add("sgemm", "fail")});
  CHECK_CONTAINS(squeezed(result.out),
                 " function M a GFLOP/s b GFLOP/s vs a\n sgemm 8 1.00 ms 2.00 4.00 ms 0.500 4.00x slower\n"
                 " sgemm default 1.00 s 0.00200 fail\n");
  CHECK(last_line(result.out).starts_with("FAILED: "));
}

TEST_CASE("a long run gets a summary by size with its extremes, in Markdown too") {
  ResultsText results("a");
  for (int size = 1; size <= 128; ++size)
    results.add(fmt::format("sdot --N {} --incx {}", size, 1 + size % 2), "pass", measured(size == 77 ? 1 : 1e-6));
  const auto result = report_of(results);
  CHECK_CONTAINS(squeezed(result.out),
                 " sdot 33-64 32 1.00 us 1.00 us 1.00 us 2,000\n sdot 65-128 64 1.00 us 1.24 us 1.00 s");
  CHECK_CONTAINS(result.out, "over cases that differ in N and incx");
  CHECK_CONTAINS(squeezed(result.out), "longest 1.00 s --function sdot --N 77 --incx 2\n");
  CHECK_CONTAINS(result.err, "| sdot | 65-128 | 64 | 1.00 us | 1.24 us | 1.00 s |");
  CHECK_CONTAINS(result.err, "| longest | 1.00 s | --function sdot --N 77 --incx 2 |");
  CHECK_CONTAINS(squeezed(report_of(results, "--verbose").out), " sdot 77 2 1.00 s");
}

TEST_CASE("no width hides an option that varies, or is exceeded") {
  const Folder folder;
  for (const char* label : {"first", "second", "third", "fourth"}) {
    ResultsText results(label);
    for (int i = 0; i < 8; ++i) {
      results.add(fmt::format("own --channels_per_stack {} --banks_per_unit {} --source matrix{} --M 4096", 701 + i / 4,
                              801 + i / 2, i),
                  "pass", measured(1e-3));
    }
    folder.write(fmt::format("{}.jsonl", label), results.whole());
  }
  for (const size_t width : {50, 80, 120}) {
    const auto out = folder.shell(fmt::format("COLUMNS={} ksweep report *.jsonl", width)).out;
    check_fits(out, width);
    for (const char* part : {"701", "702", "804", "matrix7", "--M 4096"}) CHECK_CONTAINS(out, part);
    CHECK(last_line(out) == "OK: 32 pass");
  }
}

TEST_CASE("a list of options keeps each meaning beside its option in a narrow window") {
  const auto out = Folder().shell("COLUMNS=80 ksweep list pim_model pim_token").out;
  check_fits(out, 80);
  CHECK(std::regex_search(out, std::regex(R"(\n  --context +\d+ +\w)")));
}

TEST_CASE("a table of many functions is short, and does not count unchecked ones as passing") {
  ResultsText results("a");
  for (int i = 0; i < 30; ++i) results.add(fmt::format("bad{}", i), "fail");
  for (int i = 0; i < 200; ++i) results.add(fmt::format("good{}", i));
  for (int i = 0; i < 1100; ++i) results.add(fmt::format("blind{}", i), "unchecked");
  results.add("absent", "unsupported");
  const auto result = report_of(results);
  CHECK_CONTAINS(squeezed(result.out),
                 " 30 failing functions 30\n 200 passing functions 200\n"
                 " 1,100 unchecked functions 1,100\n 1 function not run 1\n");
  CHECK_CONTAINS(last_line(result.out), "; no case of absent was run; no result of 1,100 functions (blind0, ");
  CHECK(lines_of(result.out).size() < 40);
  CHECK_CONTAINS(result.err, "| 1,101 more functions | no value checked |");
  CHECK_CONTAINS(squeezed(report_of(results, "-v").out), "\n blind1099 1\n");
  const auto both = compare({results, results}).out;
  CHECK(lines_of(both).size() < 120);
  CHECK_CONTAINS(squeezed(both), " 200 more functions agree\n");
}

TEST_CASE("many backends share one table of statuses") {
  std::vector<ResultsText> runs;
  for (int i = 0; i < 8; ++i)
    runs.push_back(ResultsText(fmt::format("b{}", i)).add("sdot").add("ddot", i == 6 ? "fail" : "pass"));
  CHECK_CONTAINS(squeezed(compare(runs).out), " backend pass fail\n b0 2\n");
  CHECK_CONTAINS(squeezed(compare(runs).out), " b6 1 1\n");
  CHECK_CONTAINS(squeezed(compare(runs, "--verbose").out), " b6 pass fail\n sdot 1\n");
}

TEST_CASE("the verdict comes last, and says why a run fails in which no case did") {
  const auto answer = [](const char* label, int digest) {
    return ResultsText(label).add("own", "unchecked", fmt::format(R"("digest":"{}")", digest));
  };
  CHECK(last_line(compare({answer("a", 1), answer("b", 2)}).out) ==
        "FAILED: the backends' answers differ on 1 problem; 2 unchecked");
  CHECK(
      last_line(compare({ResultsText("a").add_times({1}), ResultsText("b").add_times({3})}, "--max-slowdown 10").out) ==
      "FAILED: too slow in 1 function; 2 pass");
  const Folder folder;
  const auto two = "ksweep run --function scopy,sdot --N 4" + test_backend("choosy") + test_backend("choosy");
  CHECK(last_line(folder.shell(two + " 2>&1").out).starts_with("INCOMPLETE: "));
}

TEST_CASE("a suite is not OK if one of its functions was not run") {
  const Folder folder;
  folder.write("own.txt", "--function scopy --N 4\n--function sdot --N 4\n");
  const auto own = folder.ksweep("run own.txt" + test_backend("choosy"));
  CHECK(own.status == 2);
  CHECK_CONTAINS(own.out, "INCOMPLETE: 1 pass, 1 unsupported; no case of sdot was run");
  CHECK(folder.ksweep("run own.txt --function scopy" + test_backend("choosy")).status == 0);
  CHECK_CONTAINS(folder.ksweep("run own.txt -b cpu_blas" + test_backend("choosy")).out,
                 "OK: 3 pass, 1 unsupported; choosy ran no case of sdot");

  // A family needs only one of its functions, and an installed suite none.
  folder.write("family.txt", "--function copy --N 4\n");
  const auto family = folder.ksweep("run family.txt --out r.jsonl" + test_backend("choosy"));
  CHECK(family.status == 0);
  for (const auto& out : {family.out, folder.ksweep("report r.jsonl").out})
    CHECK_CONTAINS(out, "PARTIAL: 2 pass, 2 unsupported; no case of ccopy or zcopy was run");
  const auto installed = folder.ksweep("run ktest --M 1 --N 1 --K 1 -b pim_model");
  CHECK(installed.status == 0);
  CHECK_CONTAINS(installed.out, "\nPARTIAL: ");
}

TEST_CASE("a later report counts the resumed cases, and says that --best kept only winners") {
  const Folder folder;
  const auto run = "run --function scopy --N 1:9 --jobs 1 --resume --out r.jsonl" + test_backend("choosy");
  folder.shell(fmt::format("ksweep {0} && sed -i '6,$d' r.jsonl && ksweep {0}", run));
  CHECK_CONTAINS(folder.ksweep("report r.jsonl").out, "OK: 9 pass; 4 cases came from the file that was resumed");

  const auto best = folder.ksweep("run --function sgemm --tile 1,2,8 --estimate --best --out b.md --out b.xml" +
                                  test_backend("toy_model"));
  CHECK_CONTAINS(best.out, "ESTIMATED: 3 estimated (");
  CHECK_CONTAINS(squeezed(best.out), "fastest choice for each problem\n function tile time");
  for (const char* file : {"b.md", "b.xml"}) CHECK_CONTAINS(read_file(folder / file), "1 estimated, counting only");
}

TEST_CASE("--quiet prints findings and the verdict, and --verbose each case") {
  const Folder folder;
  const std::string run = "run --function scopy --N 1:8 --jobs 1 ";
  CHECK(lines_of(folder.ksweep(run + "--quiet" + test_backend("choosy")).out).size() == 1);
  const auto quiet = folder.ksweep(run + "-q" + test_backend("choosy", "env.WRONG=1")).out;
  CHECK_CONTAINS(quiet, "repeat: ");
  CHECK_LACKS(quiet, "fail --function");
  CHECK_CONTAINS(folder.ksweep(run + "--verbose" + test_backend("choosy")).out, "\npass --function scopy --N 7\n");
  CHECK_CONTAINS(folder.ksweep(run + "-v" + test_backend("choosy", "env.WRONG=1")).out,
                 "\nfail --function scopy --N 8\n");
  CHECK(folder.ksweep(run + "-q -v").status == 2);
}

TEST_CASE("a log gets a line of progress when its interval has passed") {
  const auto printed_with = [](double interval) {
    std::ostringstream printed;
    auto* const console = std::cerr.rdbuf(printed.rdbuf());
    const auto sink = make_progress_console(interval);
    sink->begin({.backends = {{.label = "mine"}}});
    sink->add_case({0, 0, "sdot", Outcome{Status::fail}});
    sink->tick({0, 0.25, "sdot"});
    std::cerr.rdbuf(console);
    return printed.str();
  };
  if (isatty(STDOUT_FILENO) != 0) return void(std::cout << "SKIPPED: the output is a terminal\n");
  CHECK(printed_with(0) == "progress: mine after 0 ms: 1 case, 25%, 1 failed, sdot\n");
  CHECK(printed_with(3600) == "");
}

TEST_CASE("on a terminal everything fits, and no line of progress stays") {
  if (!can_run("script -qec true /dev/null")) return;
  const auto command =
      "stty cols 60; NO_COLOR=1 TERM=xterm ksweep sweep --function scopy --budget 0.4 --time --time-limit 0.0001 -j 1" +
      test_backend("choosy");
  std::string screen;
  for (const auto& line : lines_of(Folder().shell("script -qec " + shell_quote(command) + " /dev/null").out)) {
    const size_t erased = line.rfind("\r\033[K");
    const auto shown = erased == std::string::npos ? line : line.substr(erased + 4);
    screen += shown.substr(0, shown.find('\r')) + '\n';
  }
  check_fits(screen, 60);
  CHECK(screen.find('%') == std::string::npos);
  CHECK(last_line(screen).starts_with("OK: "));
}

}  // namespace
}  // namespace ksweep::test

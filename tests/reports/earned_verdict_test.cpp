#include "reports/results_text.hpp"

namespace ksweep::test {
namespace {

std::string copy_run(const std::string& settings) {
  return "run --function scopy --N 1:4 --jobs 1" + test_backend("choosy", settings);
}

const std::string every_report = " --out r.jsonl --out r.html --out r.xml --out r.md --out r.csv --out r.dat";

TEST_CASE("a run that checked no value is not called OK") {
  const std::vector<std::pair<std::string, std::string>> runs{
      {"run --function scan" + test_backend("own_function"), "UNCHECKED"},
      {"run --function sgemm --estimate" + test_backend("toy_model"), "ESTIMATED"}};
  for (const auto& run : runs) {
    const Folder folder;
    const auto result = folder.ksweep(run.first + every_report);
    CHECK(result.status == 0);
    for (const auto& text : {result.out, folder.ksweep("report r.jsonl --out again.md").out,
                             read_file(folder / "r.html"), read_file(folder / "r.xml"), read_file(folder / "r.md")}) {
      CHECK(text.find(run.second) != std::string::npos);
      CHECK(text.find("OK: ") == std::string::npos);
    }
  }
}

TEST_CASE("every report names the library, and what it fell back to") {
  const Folder folder;
  const auto result = folder.ksweep(copy_run("env.FALLBACK=plain <b> loops") + every_report);
  CHECK_CONTAINS(result.out, "OK: 4 pass; choosy fell back: plain <b> loops");
  const auto again = folder.ksweep("report r.jsonl --out again.md").out;
  CHECK_CONTAINS(again, "choosy: choosy 1.0");
  CHECK_CONTAINS(again, "OK: 4 pass; choosy fell back");
  for (const char* name : {"r.html", "r.xml", "r.md", "r.csv"}) {
    CHECK_MESSAGE(read_file(folder / name).find("choosy 1.0") != std::string::npos, name);
    CHECK_MESSAGE(read_file(folder / name).find(" loops") != std::string::npos, name);
  }
  CHECK(read_file(folder / "r.html").find("plain <b>") == std::string::npos);
  CHECK(read_file(folder / "r.dat") == "All tests passed\n# choosy fell back: plain <b> loops\n");
}

TEST_CASE("composed cases are marked in every report") {
  const Folder folder;
  const auto result = folder.ksweep(copy_run("env.COMPOSES_FROM=2") + every_report);
  CHECK_CONTAINS(result.out, "(composed)");
  CHECK_CONTAINS(result.out, "3 composed: a loop over moves");
  CHECK_CONTAINS(result.out, "OK: 4 pass; 3 cases composed of other calls");
  CHECK_CONTAINS(read_file(folder / "r.md"), "4 pass (3 composed)");
  for (const char* name : {"r.html", "r.csv"})
    CHECK(folder.shell(fmt::format("grep -c 'a loop over moves' {}", name)).out == "3\n");
  CHECK(folder.shell("grep -c '>composed: a loop over moves' r.xml").out == "3\n");

  CHECK_CONTAINS(folder.ksweep(copy_run("env.COMPOSES_FROM=0,env.WRONG=1") + " --out r.md").out, "\n    composed: a");
  CHECK_CONTAINS(read_file(folder / "r.md"), "(composed: a loop over moves)");
  const auto best =
      folder.ksweep(copy_run("env.COMPOSES_FROM=4") + " --time --time-limit 0.001 --best --write-tuning t.toml");
  CHECK_CONTAINS(best.out, "s (composed)");
  CHECK_CONTAINS(read_file(folder / "t.toml"), "# composed: ");
}

TEST_CASE("a finding whose smallest case is one plain call is not marked as composed") {
  const Folder folder;
  const auto result = folder.results(copy_run("env.COMPOSES_FROM=3,env.WRONG=1"));
  REQUIRE(result.of_type("finding").size() == 1);
  CHECK_LACKS(result.out.substr(result.out.find("Findings")), "composed: ");

  folder.ksweep(copy_run("env.COMPOSES_FROM=0,env.WRONG=1") + " --out all.jsonl");
  CHECK_CONTAINS(folder.ksweep("report all.jsonl --out all.md").out, "(composed: a loop over moves)");
}

TEST_CASE("a composed case is not the reference for speed") {
  const auto with = [](const char* label, const std::vector<std::pair<double, const char*>>& cases) {
    ResultsText text(label);
    int size = 0;
    for (const auto& [seconds, how] : cases) {
      text.add(fmt::format("sdot --N {}", ++size), "pass",
               fmt::format(R"("seconds":{},"clock":"measured","composed":"{}")", seconds, how));
    }
    return text;
  };
  const auto native = with("native", {{1, ""}, {1, ""}});
  const auto looped = with("looped", {{4, "a loop"}, {4, "a loop"}});
  const auto result = compare({looped, native});
  CHECK_CONTAINS(result.out, "4.00x slower (composed)  reference");
  CHECK_CONTAINS(result.out, "looped composed 2");
  CHECK_CONTAINS(compare({with("partly", {{1, ""}, {9, "a loop"}}), native}).out, "within noise (1.00x)");
  const auto slower = with("slower", {{8, "a loop"}, {8, "a loop"}});
  CHECK_LACKS(compare({looped, slower}).out, "reference");
  // A regression check still asks whether the time has grown.
  CHECK(compare({looped, native}, "--max-slowdown 10").status == 0);
  CHECK(compare({looped, slower}, "--max-slowdown 10").status == 1);
}

}  // namespace
}  // namespace ksweep::test

#include <rapidcheck.h>

#include <algorithm>

#include "reports/compare/spool.hpp"
#include "reports/results_text.hpp"

namespace ksweep::test {
namespace {

const ResultsText two_cases = ResultsText("a").add("sdot --N 1").add("sdot --N 2");

Result report_of(const std::string& text) {
  const Folder folder;
  folder.write("in.jsonl", text);
  return folder.results("report in.jsonl");
}

std::string replaced(std::string text, const std::string& part, const std::string& replacement) {
  return text.replace(text.find(part), part.size(), replacement);
}

TEST_CASE("reading and writing a results file changes nothing") {
  const Folder folder;
  const auto run = folder.results(
      "run --function sgemm --M 2 --N 3,4 --K 2 --data exact,real --time --time-limit 0.001 -b cpu_blas" +
      test_backend("toy_model", "fault=1"));
  const auto timed = run.of_type("case").at(0);
  for (const char* field : {"seconds", "spread", "samples", "first_seconds", "gflops", "gbps", "timer", "caches"})
    CHECK_MESSAGE(timed[field] != "", field);
  CHECK(folder.ksweep("report results.jsonl --out again.jsonl").status == 1);
  CHECK(read_file(folder / "again.jsonl") == read_file(folder / "results.jsonl"));
}

TEST_CASE("a file reads alike however it was saved or passed") {
  const Folder folder;
  folder.write("clean.jsonl", two_cases.whole());
  REQUIRE(folder.ksweep("report clean.jsonl --out clean.csv").status == 0);
  for (const char* save :
       {R"(sed 's/$/\r/')", R"(sed '1s/^/\xef\xbb\xbf/')", "sed G", R"(sed 's/"index":1/&.0/')", "head -c -1",
        R"(sed '2i{"type":"later"}')", R"(sed 's/"status"/"later":[1],"reason":null,&/')"}) {
    CHECK_MESSAGE(folder.shell(fmt::format("{} < clean.jsonl | ksweep report - --out saved.csv", save)).status == 0,
                  save);
    CHECK(read_file(folder / "saved.csv") == read_file(folder / "clean.csv"));
  }
}

TEST_CASE("a file that is not whole is reported as far as it goes, and is an error") {
  const std::string whole = two_cases.whole();
  const std::string second = lines_of(whole).at(2) + "\n";
  struct Example {
    std::string text;
    std::string message;
    size_t cases;
  };
  const std::vector<Example> examples{
      {two_cases.unfinished(), "no `end` record", 2},
      {whole.substr(0, whole.find(second) + 30), "in.jsonl:3: the last line is cut short", 1},
      {replaced(whole, second, ""), "`end` counts 2 cases as pass, but the file holds 1", 1},
      {replaced(whole, second, "oops\n"), "in.jsonl:3: the line is not one whole JSON object", 1},
      {replaced(whole, "\"pass\"", "\"passed\""), "in.jsonl:2: 'status' must be one of pass, fail", 1},
      {replaced(whole, "\"index\":0,", ""), "in.jsonl:2: 'index' is missing", 1},
      {replaced(whole, "\"backend\":\"a\"", "\"backend\":\"z\""), "in.jsonl:2: 'backend' must be a label", 1},
      {replaced(whole, "--N 1", "--N '1"), "in.jsonl:2: a quotation is not closed", 1},
      {replaced(whole, second, std::string(5'000'000, 'x')), "in.jsonl:3: the line is longer than 4 MiB", 1},
      {replaced(whole, second, "1\n2\n3\n4\n5\n" + second), "the rest was not read", 1},
      {replaced(whole, "\"index\"", R"("seconds":1,"index")"), "in.jsonl:2: 'clock' is missing", 1},
      {replaced(whole, "\"index\"", R"("digest":"xyz","index")"), "in.jsonl:2: 'digest' must be up to 16", 1},
      {replaced(whole, "\"case\",", "\"Case\","), "a line of the unknown type 'Case'", 1},
      {whole + ResultsText("a", 2).whole(), "in.jsonl:5: another run begins here", 2},
      {replaced(whole, "\"totals\"", R"("errors":["interrupted"],"totals")"), "in.jsonl: interrupted", 2},
  };
  for (const auto& example : examples) {
    const auto result = report_of(example.text);
    CHECK(result.status == 2);
    CHECK_CONTAINS(result.err, example.message);
    CHECK_CONTAINS(result.out, "INCOMPLETE");
    CHECK(result.of_type("case").size() == example.cases);
    CHECK(result.of_type("end").at(0)["errors"] != "");
  }
}

TEST_CASE("no part of a file is ever a pass") {
  const std::string whole = two_cases.whole();
  CHECK(rc::check(
      [&] { RC_ASSERT(report_of(whole.substr(0, *rc::gen::inRange<size_t>(0, whole.size() - 1))).status == 2); }));
}

TEST_CASE("what is not a results file is refused before anything is written") {
  const std::vector<std::pair<std::string, std::string>> examples{
      {"", "the file is empty"},
      {"name = \"ktest\"\n", "not a results file"},
      {std::string("\xff\xfe{\0\"\0", 6), "save the file as UTF-8"},
      {replaced(two_cases.whole(), "[{", R"([{"label":"a"},{)"), "two backends have the label 'a'"},
      {lines_of(two_cases.whole()).at(1), "begins with a `run` record"},
      {replaced(two_cases.whole(), "\"format\":1", "\"format\":2"), "has format 2"},
  };
  for (const auto& example : examples) {
    const auto result = report_of(example.first);
    CHECK(result.status == 2);
    CHECK_CONTAINS(result.err, "in.jsonl:1: ");
    CHECK_CONTAINS(result.err, example.second);
    CHECK(result.records.empty());
  }
  CHECK_CONTAINS(Folder().ksweep("report absent.jsonl --out r.md").err, "cannot read absent.jsonl");
  CHECK_CONTAINS(Folder().ksweep("report . --out r.md").err, "cannot read .");
  CHECK(report_of(ResultsText("a").add("sdot", "unsupported").whole()).status == 2);
}

TEST_CASE("an output never replaces an input") {
  const Folder folder;
  folder.write("in.jsonl", two_cases.whole());
  for (const char* command :
       {"ksweep report in.jsonl --out ./in.jsonl", "ksweep compare in.jsonl in.jsonl --out in.jsonl",
        "ksweep report - --out in.jsonl < in.jsonl", "ln -s in.jsonl link.md; ksweep report in.jsonl --out link.md"}) {
    CHECK_CONTAINS(folder.shell(command).err, "would be overwritten");
    CHECK(read_file(folder / "in.jsonl") == two_cases.whole());
  }
}

TEST_CASE("report merges one backend's files, and keeps other seeds apart") {
  const Folder folder;
  folder.write("one.jsonl", two_cases.whole());
  folder.write("two.jsonl", ResultsText("a").add("sdot --N 3", "fail").whole());
  folder.write("other.jsonl", ResultsText("a", 7).add("sdot --N 1").whole());
  REQUIRE(folder.shell("cat one.jsonl two.jsonl > both.jsonl").status == 0);
  for (const char* inputs : {"one.jsonl two.jsonl", "both.jsonl"}) {
    const auto merged = folder.results(fmt::format("report {}", inputs));
    CHECK(merged.status == 1);
    CHECK(merged.totals() == std::map<std::string, size_t>{{"pass", 2}, {"fail", 1}});
    CHECK(merged.of_type("case").at(2)["backend"] == "a");
  }
  CHECK(folder.ksweep("report one.jsonl other.jsonl --out seeds.jsonl").status == 0);
  CHECK_CONTAINS(folder.ksweep("compare seeds.jsonl").err, "1 for a@one and 7 for a@other");
}

TEST_CASE("metrics that the first line does not list are kept") {
  const auto result = report_of(ResultsText("a").add("sdot", "estimated", R"("metrics":{"x_ns":2.5})").whole());
  CHECK(result.status == 0);
  CHECK(result.of_type("case").at(0)["metrics"] == R"({"x_ns":2.5})");
}

TEST_CASE("a temporary file that cannot be made is an error that names the folder") {
  const Folder folder;
  ResultsText large("a");
  for (int i = 0; i < 10; ++i) large.add("sdot", "pass", fmt::format(R"("reason":"{:x<1000000}")", ""));
  folder.write("in.jsonl", large.whole());
  const auto result = folder.shell("TMPDIR=absent ksweep report in.jsonl --out r.csv");
  CHECK(result.status == 2);
  CHECK_CONTAINS(result.err, "temporary file in absent");
}

TEST_CASE("a spool sorts more than it keeps in memory") {
  constexpr uint64_t count = 3000;
  const auto bytes_of = [](uint64_t key) { return std::string(7000, static_cast<char>(key)) + std::to_string(key); };
  Spool spool;
  for (uint64_t i = 0; i < count; ++i) {
    const uint64_t key = i * 7 % count;
    spool.add({0, key / 100}, key, bytes_of(key));
  }
  uint64_t in_order = 0;
  spool.drain([&](std::span<const Spool::Item> items) {
    for (const auto& item : items) in_order += item.key == in_order && item.bytes == bytes_of(item.key) ? 1 : 0;
  });
  CHECK(in_order == count);
}

}  // namespace
}  // namespace ksweep::test

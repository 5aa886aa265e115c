#include "reports/results_text.hpp"

namespace ksweep::test {
namespace {

ResultsText timed(const char* label, const std::vector<double>& times, double spread = 0.01) {
  return ResultsText(label).add_times(times, spread);
}

TEST_CASE("a ratio is faster, slower or within noise") {
  const auto old = timed("old", {1, 2});
  CHECK_CONTAINS(compare({old, timed("new", {1.2, 2.4})}).out, "1.20x slower");
  CHECK_CONTAINS(compare({old, timed("new", {0.5, 1})}).out, "2.00x faster");
  CHECK_CONTAINS(compare({old, timed("new", {1.04, 2.08})}).out, "within noise (1.04x)");
  CHECK_CONTAINS(compare({old, timed("new", {1.2, 2.4}, 0.5)}).out, "within noise (1.20x)");
}

TEST_CASE("one disturbed case does not hide a slower function") {
  const std::vector<double> times(100, 1.0);
  CHECK_CONTAINS(compare({timed("old", times), timed("new", std::vector(99, 2.0)).add_times({2}, 500)}).out,
                 "2.00x slower");
}

TEST_CASE("only --max-slowdown makes a slower run fail") {
  const std::vector runs{timed("old", {1, 2}), timed("new", {1.3, 2.6})};
  CHECK(compare(runs).status == 0);
  for (const char* limit : {"35", "35%", "1.35x"})
    CHECK(compare(runs, fmt::format("--max-slowdown {}", limit)).status == 0);
  for (const char* limit : {"25", "25%", "1.25x", "0"}) {
    const auto result = compare(runs, fmt::format("--max-slowdown {}", limit));
    CHECK(result.status == 1);
    CHECK_CONTAINS(result.out, "sdot: new is slower than old");
  }
  CHECK(compare({runs[1], runs[0]}, "--max-slowdown 10").status == 0);
  CHECK(compare({runs[0], timed("new", {1.07, 2.14})}, "--max-slowdown 5").status == 1);
  for (const char* limit : {"fast", "-5", "0.9x", "''", "nan"})
    CHECK(compare(runs, fmt::format("--max-slowdown {}", limit)).status == 2);
}

TEST_CASE("slow cases that the mean hides are a regression, unless noise explains them") {
  const auto check = [](size_t slower, double factor, size_t faster = 0) {
    std::vector<double> times(40, 1.0);
    const auto old = timed("old", times);
    std::fill_n(times.begin(), slower, factor);
    std::fill_n(times.rbegin(), faster, 1 / factor);
    return compare({old, timed("new", times)}, "--max-slowdown 20");
  };
  CHECK(check(7, 1.5).status == 1);
  CHECK_CONTAINS(check(7, 1.5).out,
                 "sdot: in 7 of 40 cases, new is slower than old by more than the 20% allowed; the worst takes 1.50 "
                 "times as long");
  CHECK(check(6, 1.5).status == 0);
  CHECK(check(7, 1.5, 3).status == 0);
  CHECK(check(1, 3).status == 1);
  CHECK(check(1, 3, 1).status == 0);
}

TEST_CASE("a regression check without times to compare is an error") {
  const auto untimed = compare({ResultsText("a").add("sdot"), ResultsText("b").add("sdot")}, "--max-slowdown 10");
  CHECK(untimed.status == 2);
  CHECK_CONTAINS(untimed.err, "--time");
}

TEST_CASE("unlike times are marked, and get no verdict") {
  const auto cold = ResultsText("b").add("sdot --N 1", "pass", R"("seconds":3,"clock":"measured","caches":"cold")");
  const std::vector<std::pair<ResultsText, std::string>> examples{
      {ResultsText("b").add_times({3}, 0, "modelled"), "3x the time (modelled vs measured)"},
      {cold, "3x the time (cold vs warm)"}};
  for (const auto& example : examples) {
    const auto result = compare({timed("a", {1}), example.first}, "--max-slowdown 10");
    CHECK(result.status == 2);
    CHECK_CONTAINS(result.out, example.second);
    CHECK_LACKS(result.out, "slower");
  }
}

TEST_CASE("a wrong answer is never ranked") {
  const auto with = [](const char* label, const char* status, const char* digest, double seconds) {
    return ResultsText(label).add("sdot", status,
                                  fmt::format(R"("digest":"{}","seconds":{},"clock":"measured")", digest, seconds));
  };
  CHECK_CONTAINS(compare({with("a", "pass", "1", 1), with("b", "pass", "1", 0.1)}).out, "faster");
  CHECK_LACKS(compare({with("a", "pass", "1", 1), with("b", "fail", "1", 0.1)}).out, "faster");
  CHECK_LACKS(compare({with("a", "pass", "1", 1), with("b", "unchecked", "2", 0.1)}).out, "faster");
  CHECK_LACKS(compare({with("a", "unchecked", "1", 1), with("b", "unchecked", "2", 0.1)}).out, "faster");
}

TEST_CASE("two runs of a model are compared exactly, variant by variant") {
  const Folder folder;
  const std::string run = "run --function sgemm --M 64 --N 64 --K 64 --tile 1,8 --estimate";
  REQUIRE(folder.ksweep(run + test_backend("toy_model") + " --out old.jsonl").status == 0);
  REQUIRE(folder.ksweep(run + test_backend("toy_model", "slowdown=1.03") + " --out new.jsonl").status == 0);
  CHECK_CONTAINS(folder.ksweep("compare old.jsonl old.jsonl").out, "equal (modelled)");
  const auto result = folder.ksweep("compare old.jsonl new.jsonl --max-slowdown 2");
  CHECK(result.status == 1);
  CHECK_CONTAINS(result.out, "1.03x slower (modelled)");
  CHECK_LACKS(result.out, "agree");
}

}  // namespace
}  // namespace ksweep::test

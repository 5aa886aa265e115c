#include <cmath>

#include "reports/results_text.hpp"

namespace ksweep::test {
namespace {

Result run_on(const std::string& deed, const std::string& options) {
  return Folder().results("run --N 20 --no-shrink " + options + test_backend("queued_device", "does=" + deed));
}

Record timed_on(const std::string& deed, const std::string& options) {
  return run_on(deed, "--time --time-limit 0.01 " + options).of_type("case").at(0);
}

long microseconds_on(const std::string& deed, const std::string& options) {
  const Record record = timed_on(deed, options);
  REQUIRE_MESSAGE(record["status"] == "pass", record["reason"]);
  return std::lround(std::stod(record["seconds"]) * 1e6);
}

TEST_CASE("a queued call is timed on real data, without its launch, and from the caches that were asked for") {
  for (const std::string function : {"--function scopy", "--function saxpy"}) {
    CHECK(microseconds_on("nothing", function) == 2);
    CHECK(microseconds_on("nothing", function + " --cold") == 4);
    const Record timed = timed_on("nothing", function);
    const Record untimed = run_on("nothing", function).of_type("case").at(0);
    CHECK_FALSE(timed["digest"].empty());
    for (const char* field : {"case", "problem", "digest"}) CHECK(timed[field] == untimed[field]);
    CHECK(timed["throttled_to"].empty());
  }
}

TEST_CASE("a call that cannot be queued is timed on an idle device") {
  CHECK(microseconds_on("compose", "--function saxpy") == 6);
  CHECK(microseconds_on("lack-memory", "--function saxpy") == 6);
}

TEST_CASE("a queued call gains nothing by finding its old result") {
  CHECK(microseconds_on("skip-known-results", "--function scopy") == 2);
}

TEST_CASE("a call that is wrong on the data of its timing gets no time") {
  const Record record = timed_on("spoil-fractions", "--function saxpy");
  CHECK(record["status"] == "fail");
  CHECK(record["seconds"].empty());
  CHECK_CONTAINS(record["reason"], "repeated for timing, on real data");
}

TEST_CASE("marks that cannot be true give no time") {
  CHECK_CONTAINS(timed_on("count-in-microseconds", "--function saxpy")["reason"], "for a call that had ended");
}

TEST_CASE("throttling is recorded and shown") {
  const auto run = run_on("throttle", "--function saxpy --time --time-limit 0.01");
  CHECK(run.of_type("case").at(0)["throttled_to"] == "0.75");
  CHECK_CONTAINS(run.out, "2.00 us (throttled)");
}

TEST_CASE("a heavy call is timed once the device has stopped slowing") {
  CHECK(microseconds_on("throttle-slowly", "--function saxpy") == 120);
}

TEST_CASE("a comparison allows for a slower clock, but only on the slower side") {
  const auto timed = [](const char* label, double seconds, double share) {
    return ResultsText(label).add("sdot", "pass",
                                  fmt::format(R"("seconds":{},"clock":"measured","throttled_to":{})", seconds, share));
  };
  const auto old = timed("old", 1, 1);
  CHECK_CONTAINS(compare({old, timed("new", 1.2, 0.8)}).out, "within noise (1.20x) (throttled)");
  CHECK_CONTAINS(compare({old, timed("new", 1.5, 0.8)}).out, "1.50x slower (throttled)");
  CHECK_CONTAINS(compare({timed("old", 1, 0.8), timed("new", 1.2, 1)}).out, "1.20x slower (throttled)");
  CHECK_CONTAINS(compare({old, timed("new", 1, 0)}).err, "more than 0, and at most 1");
}

}  // namespace
}  // namespace ksweep::test

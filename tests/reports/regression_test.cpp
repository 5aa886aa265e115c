#include "reports/results_text.hpp"

namespace ksweep::test {
namespace {

// Compares a run of the plugin as it is with one that has these settings.
Result against_plain(const std::string& settings, const std::string& command = "run --function copy --N 0:20",
                     const std::string& new_command = "") {
  const Folder folder;
  REQUIRE(folder.ksweep(command + test_backend("choosy") + " --out old.jsonl").status == 0);
  folder.ksweep((new_command.empty() ? command : new_command) + test_backend("choosy", settings) + " --out new.jsonl");
  return folder.ksweep("compare old.jsonl new.jsonl");
}

TEST_CASE("a backend that executes far less than it did has lost coverage") {
  for (const char* settings : {"env.LARGEST=0", "env.LARGEST=10,label=new,env.NAME=choosy 2.0", "largest=0"}) {
    const auto result = against_plain(settings);
    CHECK_MESSAGE(result.status == 1, settings);
    CHECK_CONTAINS(result.out, "scopy: lost coverage");
    CHECK_LACKS(result.out, "agree");
  }
  // A sweep has no record of a function that is no longer offered.
  CHECK_CONTAINS(against_plain("env.SINGLE=1", "sweep --max-size 2 --jobs 1").out, "dcopy: lost coverage");
  const auto live = Folder().ksweep("run --function scopy --N 0:20" + test_backend("choosy") +
                                    test_backend("choosy", "env.LARGEST=0"));
  CHECK(live.status == 1);
  CHECK_CONTAINS(live.out, "choosy executed 21 problems, and choosy-2 only 1");
}

TEST_CASE("another library, other settings or a smaller suite may execute less") {
  for (const char* settings : {"env.LARGEST=18", "largest=10", "env.LARGEST=0,env.NAME=other 1.0"}) {
    const auto result = against_plain(settings);
    CHECK_MESSAGE(result.status == 0, settings);
    CHECK_CONTAINS(result.out, "no two computed");
  }
  CHECK(against_plain("", "run --function copy --N 0:20", "run --function scopy --N 3").status == 0);
}

Result gate(const ResultsText& old, const ResultsText& fresh) { return compare({old, fresh}, "--max-slowdown 10%"); }

TEST_CASE("a regression check needs the times that the old run has") {
  const auto old = ResultsText("old").add_times(std::vector(201, 1.0));
  auto fresh = ResultsText("new").add_times({1});
  CHECK(gate(old, fresh).status == 1);
  CHECK_CONTAINS(gate(old, fresh).out, "old executed 201 problems, and new only 1");
  for (int size = 2; size <= 201; ++size) fresh.add(fmt::format("sdot --N {}", size));
  CHECK(gate(old, fresh).status == 1);
  CHECK_CONTAINS(gate(old, fresh).out, "old timed 201 problems, and new only 1");
  CHECK(gate(ResultsText(old).add("ddot", "pass", R"("seconds":1,"clock":"measured")"),
             ResultsText("new").add_times(std::vector(201, 1.0)))
            .status == 1);
  CHECK(gate(old, ResultsText("new").add_times(std::vector(250, 1.0))).status == 0);
}

TEST_CASE("one size that is clearly twice as slow is a regression among any number") {
  for (const size_t others : {200, 3000}) {
    const auto with = [&](const char* label) { return ResultsText(label).add_times(std::vector(others, 1.0)); };
    const auto old = with("old").add_times({1, 1, 1});
    const auto result = gate(old, with("new").add_times({2.8, 1, 1}));
    CHECK(result.status == 1);
    CHECK_CONTAINS(result.out, fmt::format("2.80 times as long: --function sdot --N {}", others + 1));
    CHECK(gate(old, with("new").add_times({2.8, 1, 1}, 0.6)).status == 0);
    CHECK(gate(old, with("new").add_times({2.8, 2.8, 0.4})).status == 0);
  }
}

TEST_CASE("one brief call must slow by more than a shared core explains") {
  const auto with = [](const char* label, double seconds) {
    return ResultsText(label).add_times(std::vector(17, 1.0)).add_times({seconds});
  };
  CHECK(gate(with("old", 1e-6), with("new", 2.4e-6)).status == 0);
  CHECK(gate(with("old", 1e-6), with("new", 2.8e-6)).status == 1);
  CHECK(gate(with("old", 1e-3), with("new", 2.4e-3)).status == 1);
}

TEST_CASE("an application that takes longer is a regression, although most of its calls do not") {
  const auto with = [](const char* label, double hot_seconds, double spread = 0.01) {
    return ResultsText(label)
        .add_times(std::vector(200, 1.0))
        .add("sdot --N 999 --calls 100000", "pass",
             fmt::format(R"("seconds":{},"clock":"measured","spread":{})", hot_seconds, spread));
  };
  const auto result = gate(with("old", 1), with("new", 1.5));
  CHECK(result.status == 1);
  CHECK_CONTAINS(result.out, "the application: new is slower than old by more than the 10% allowed: 1.50 times");
  CHECK(gate(with("old", 1), with("new", 1.08)).status == 0);
  CHECK(gate(with("old", 1), with("new", 1.2, 0.5)).status == 0);
  CHECK(gate(with("old", 1.5), with("new", 1)).status == 0);
}

}  // namespace
}  // namespace ksweep::test

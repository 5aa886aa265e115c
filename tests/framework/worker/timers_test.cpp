#include "framework/worker/unruly.hpp"

namespace ksweep::test {

TEST_CASE("a library that stops writing its result is not timed") {
  const auto run = Folder().results("run --function ddot --N 50 --time --no-shrink" + unruly("tire"));
  CHECK(run.totals() == Counts{{"fail", 1}});
  CHECK(run.of_type("case").at(0)["seconds"].empty());
  CHECK_CONTAINS(run.out, "repeated for timing");
}

TEST_CASE("a time that cannot be true is not recorded, and fails check-plugin") {
  const std::vector<std::pair<std::string, std::string>> timers{{"timer-zero", "0 s for a call that has work"},
                                                                {"timer-quick", "1e-13 s for a call that has work"},
                                                                {"timer-negative", "a negative time"},
                                                                {"timer-nan", "not a finite number"},
                                                                {"timer-slow", "100 s for a call that had ended"}};
  const Folder folder;
  for (const auto& [timer, reason] : timers) {
    const auto run = folder.results("run --function ddot --N 50 --time --no-shrink" + unruly(timer));
    CHECK(run.status == 1);
    CHECK(run.of_type("case").at(0)["seconds"].empty());
    CHECK_CONTAINS(run.out, reason);
    const auto checked = folder.ksweep("check-plugin" + unruly(timer));
    CHECK(checked.status == 1);
    CHECK_CONTAINS(checked.out, reason);
  }
}

TEST_CASE("a simulator may count far less time than it takes, and an empty problem none") {
  const Folder folder;
  CHECK_CONTAINS(folder.ksweep("check-plugin" + unruly("timer-simulated")).out, "ok      device timer");
  const auto simulated = folder.results("run --function ddot --N 50 --time" + unruly("timer-simulated"));
  CHECK(std::stod(simulated.of_type("case").at(0)["seconds"]) == 2e-6);
  const auto empty = folder.results("run --function ddot --N 0 --time" + unruly("timer-zero"));
  CHECK(empty.status == 0);
  CHECK(empty.of_type("case").at(0)["timer"] == "host");
}

}  // namespace ksweep::test

// Cases that end in each possible way, for skipping_test.cpp. They are not among the project's tests.
#include "support/program.hpp"

namespace ksweep::test {

TEST_CASE("passes; its name has [odd, characters *") { CHECK(can_run("true")); }

TEST_CASE("is skipped") {
  if (!can_run("false")) return;
  FAIL("not reached");
}

TEST_CASE("skips a part and fails") { CHECK(can_run("false")); }

TEST_CASE("passes too") { CHECK(can_run("true")); }

}  // namespace ksweep::test

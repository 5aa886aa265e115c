// Apart from the other planted faults, because it mostly waits and can run beside them.
#include "support/program.hpp"

namespace ksweep::test {

// The probes that crash use up the time for finding a rule long before sameInputs, one of the last options, has its
// turn. A rule without it would have a sweep skip the whole function.
TEST_CASE("the rule of a crash that is slow to probe still names the option that causes it") {
  const auto run = Folder().results("run --function sgemm --M 1 --N 1 --K 1 --sameInputs true " +
                                    backend_with("dies-slowly-on-one-input"));
  CHECK(run.of_type("finding").at(0)["cause"] == "crash when sameInputs is true");
}

}  // namespace ksweep::test

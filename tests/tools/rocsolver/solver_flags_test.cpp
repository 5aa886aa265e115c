// What rocsolver-bench has gained in later releases, and what it says of its own limits.
#include "support/program.hpp"

namespace ksweep::test {

TEST_CASE("gesdd takes the left and right vectors apart, and says if it computes more") {
  const Folder folder;
  const auto alike = folder.ksweep("rocsolver-bench -f gesdd -m 5 -n 4 --left_svect S --right_svect S -v 1");
  CHECK_MESSAGE(alike.status == 0, alike.err);
  CHECK_CONTAINS(alike.out, "left_svect      right_svect     m ");
  CHECK(alike.out.find("Note:") == std::string::npos);
  const auto apart = folder.ksweep("rocsolver-bench -f gesdd -m 4 -n 5 --left_svect A --ldv 1 -v 1");
  CHECK_MESSAGE(apart.status == 0, apart.err);
  CHECK_CONTAINS(apart.out, "is gesdd with A for the vectors of both sides");
  CHECK_CONTAINS(folder.ksweep("rocsolver-bench -f gesdd -m 4 --left_svect O").out, "Invalid value in arguments");
}

TEST_CASE("the hash follows the results") {
  const auto hash = [](const std::string& size) {
    const auto out = Folder().ksweep("rocsolver-bench -f getrf --alg_mode 0 --hash 1 -m " + size).out;
    REQUIRE(out.find("hash(results)\n0x") != std::string::npos);
    return out.substr(out.find("hash(results)"));
  };
  CHECK(hash("5") == hash("5"));
  CHECK(hash("5") != hash("6"));
}

TEST_CASE("rocsolver-bench says what it times in place of what was named, and which function it lacks") {
  const Folder folder;
  CHECK_CONTAINS(folder.ksweep("rocsolver-bench -f getrf_batched -m 4 --batch_count 3").out, "loop");
  const auto terse = folder.ksweep("rocsolver-bench -f gesvd -m 4 --alg_mode 1 --perf 1");
  CHECK(lines_of(terse.out).size() == 1);
  CHECK_CONTAINS(terse.err, "--alg_mode 1 has no effect");
  const auto lacking = folder.ksweep("rocsolver-bench -f csrrf_solve -r d -n 4 --flag_of_its_own 1");
  CHECK(lacking.status == 255);
  CHECK_CONTAINS(lacking.err, "ksweep has no function csrrf_solve");
}

}  // namespace ksweep::test

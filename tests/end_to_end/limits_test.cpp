#include "support/runs.hpp"

namespace ksweep::test {

TEST_CASE("short text cannot ask for unbounded memory through many functions") {
  const auto refused = Folder().ksweep("cases --function blas --N 1:1000000 --count");
  CHECK(refused.status == 2);
  CHECK_CONTAINS(refused.err, "together have more than 30,000,000 values");
}

}  // namespace ksweep::test

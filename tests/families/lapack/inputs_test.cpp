// What sweeps give the solvers.
#include <algorithm>

#include "support/program.hpp"

namespace ksweep::test {

TEST_CASE("stein gets eigenvalues as stebz gives them, with which it passes") {
  const auto run = Folder().ksweep(
      "run -j 1 -b cpu_blas:threads=1 --function sstein,cstein,dstein --N 17,33 --nev 17 --matrix "
      "clustered,repeated,graded --draw 0:39");
  CHECK_CONTAINS(run.out, "OK: 720 pass");
}

TEST_CASE("a sweep of a solver has batches of 5 and more") {
  const auto sweep = Folder().results("sweep -j 1 -b cpu_blas:threads=1 --function dpotrs --max-size 4");
  for (const std::string batch : {"--batch 5", "--batch 9"}) {
    const auto has_batch = [&](const Record& record) { return record["case"].find(batch) != std::string::npos; };
    CHECK(std::ranges::count_if(sweep.of_type("case"), has_batch) > 0);
  }
}

}  // namespace ksweep::test

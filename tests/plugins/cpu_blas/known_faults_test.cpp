// Real faults of Debian 12's libraries, and the baselines that list them.
#include <fmt/format.h>

#include "support/program.hpp"
#include "support/sanitizer.hpp"

namespace ksweep::test {

TEST_CASE("a sweep finds the faults that these versions are known to have, and their baselines expect them") {
  struct Known {
    const char* file;
    const char* version;
    const char* baseline;
    const char* function;
    const char* reason;
  };
  const std::vector<Known> faults{
      {"openblas-pthread/libopenblas.so.0", "OpenBLAS 0.3.21", "openblas", "drotg", "does not hold"},
      {"openblas-pthread/libopenblas.so.0", "OpenBLAS 0.3.21", "openblas", "dimatcopy", "corrupts the heap"},
      {"blas/libblas.so.3", "libblas.so.3.11.0", "netlib", "drotmg", "does not hold"},
      {"blis-openmp/libblis.so.4", "BLIS 0.9.0", "blis", "cherk", "got NaN"},
  };
  const Folder folder;
  for (const auto& fault : faults) {
    const auto path = system_library(fault.file);
    if (!path || !has_version("cpu_blas:library=" + *path, fault.version)) continue;
    if (std::string_view(fault.reason).ends_with("heap") && !has_plain_heap()) continue;
    const auto arguments =
        fmt::format("sweep -j 1 --max-size 17 --function {} -b cpu_blas:threads=1,library={}", fault.function, *path);
    const auto sweep = folder.results(arguments);
    INFO(sweep.out);
    REQUIRE(sweep.of_type("finding").size() == 1);
    CHECK_CONTAINS(sweep.of_type("finding")[0]["reason"], fault.reason);
    CHECK_CONTAINS(folder.ksweep(arguments + " --baseline " + fault.baseline).out, "\nOK: ");
  }
}

TEST_CASE("the rule of a small error has no condition that was only luck") {
  const std::string backend = "cpu_blas:threads=1,env.OPENBLAS_CORETYPE=Haswell";
  if (!can_run("grep -q avx2 /proc/cpuinfo") || !has_version(backend, "OpenBLAS 0.3.21")) return;
  for (const int seed : {2, 5}) {
    const auto findings =
        Folder().results(fmt::format("sweep -j 1 --function sdsdot --seed {} -b {}", seed, backend)).of_type("finding");
    REQUIRE(findings.size() == 1);
    CHECK_CONTAINS(findings[0]["cause"], "wrong value (lost precision) when N >= 32 and incx = 1 and incy = 1 (");
  }
}

TEST_CASE("long sums of squares raise no false alarm") {
  const auto reference = system_library("blas/libblas.so.3");
  if (!reference) return;
  const auto run = Folder().ksweep(
      "run --function syrk --N 1,2 --K 65537 --alpha 1.1 --data exact,real -b cpu_blas:library=" + *reference);
  CHECK_CONTAINS(run.out, "OK: 16 pass");
  CHECK_CONTAINS(
      Folder()
          .ksweep("run --function nrm2 --N 25785,65537,1000000 --data exact,real -b cpu_blas:library=" + *reference)
          .out,
      "OK: 24 pass");
}

TEST_CASE("the suite of huge cases is legal, and catches a length that is cut to 16 bits") {
  const Folder folder;
  const auto backend = " -b cpu_blas:library=" + build_path("tests/planted.so").string();
  CHECK(folder.results("run large --estimate" + backend).totals().count("invalid") == 0);
  const auto cut = "run --function saxpby --N 65537 --no-shrink" + backend;
  CHECK(folder.ksweep(cut).status == 0);
  CHECK(folder.ksweep(cut + ",env.PLANTED=16-bit-length").status == 1);
}

}  // namespace ksweep::test

#include <array>

#include "support/program.hpp"

namespace ksweep::test {
namespace {

std::string with_finite_lapack(const std::string& fault) {
  return " -j 1 --function dgetrf --M 1 -b cpu_blas:lapack=" + build_path("tests/finite_lapack.so").string() +
         ",env.NONFINITE=" + fault;
}

}  // namespace

TEST_CASE("a solver may refuse Inf and NaN, and such a case is never a pass") {
  const auto run = Folder().results("run --N 1,2,3 --matrix infinite,nan --draw 0:9" + with_finite_lapack("none"));
  CHECK_MESSAGE(run.totals()["unchecked"] == 60, run.out);
  const auto sweep = Folder().results("sweep --max-size 4" + with_finite_lapack("none"));
  CHECK_MESSAGE(sweep.status == 0, sweep.out);
  CHECK(sweep.totals()["unchecked"] > 20);
}

TEST_CASE("a default sweep finds a solver that hangs on Inf, or strays on NaN although it refuses") {
  for (const auto& [fault, symptom, kind] :
       {std::array{"hangs", "hang", "matrix is infinite"}, std::array{"writes", "stray write to A", "matrix is nan"}}) {
    const auto sweep = Folder().results("sweep --max-size 4 --timeout 0.3" + with_finite_lapack(fault));
    const auto findings = sweep.of_type("finding");
    REQUIRE_MESSAGE(findings.size() == 1, sweep.out);
    CHECK_CONTAINS(findings[0]["cause"], symptom);
    CHECK_CONTAINS(findings[0]["cause"], kind);
  }
}

TEST_CASE("an iteration that NaN keeps going until its limit is no hang") {
  const auto run = Folder().results("run --no-shrink --function dsterf --N 400 --matrix nan -b cpu_blas:lapack=" +
                                    build_path("tests/finite_lapack.so").string());
  CHECK_MESSAGE(run.totals()["unchecked"] == 1, run.out);
}

TEST_CASE("a routine whose input must be finite gets no Inf") {
  CHECK_CONTAINS(Folder().ksweep("run --function dstebz --N 4 --matrix infinite").out, "takes no infinite matrix");
}

}  // namespace ksweep::test

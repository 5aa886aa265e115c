// The options `interface` and `threads`, and xerbla.
#include "plugins/cpu_blas/libraries.hpp"

namespace ksweep::test {
namespace {

std::string faulty_backend() {
  return fmt::format(" -b cpu_blas:library={},integers=32", test_library("conditional_faults"));
}
std::string with_faults(const std::string& settings = "") { return " -j 1" + faulty_backend() + settings; }

std::string only_cause(const std::string& command) {
  const auto findings = Folder().results(command).of_type("finding");
  REQUIRE(findings.size() == 1);
  return findings[0]["cause"];
}

std::string statuses_of(const std::string& command) {
  std::string statuses;
  for (const auto& record : Folder().results(command).of_type("case")) statuses += record["status"] + " ";
  return statuses;
}

}  // namespace

TEST_CASE("a sweep finds a wrong Fortran symbol beside a right CBLAS, unless the interface is fixed") {
  const std::string sweep = "sweep --function dcopy --max-size 4";
  CHECK_CONTAINS(only_cause(sweep + with_faults()), "through the Fortran symbol");
  CHECK(Folder().ksweep(sweep + with_faults(",interface=cblas")).status == 0);
  CHECK(Folder().ksweep("run --function dcopy --N 3" + with_faults()).status == 0);
}

TEST_CASE("a sweep finds a fault of some thread counts, unless the count is fixed") {
  const std::string sweep = "sweep --function scopy --max-size 4";
  CHECK_CONTAINS(only_cause(sweep + with_faults()), "with 3 or more threads");
  CHECK(Folder().ksweep(sweep + with_faults(",threads=2")).status == 0);
}

TEST_CASE("the thread count goes up and down between calls, by a function or else by the variables") {
  CHECK(statuses_of("run --no-shrink --function scopy --N 3 --threads 3,2,7,1" + with_faults()) ==
        "fail pass fail pass ");
  CHECK(statuses_of("run --function dcopy --N 3 --threads 3,7,2" +
                    cpu_blas_with(test_library("threads_by_variable"), ",integers=32,env.OMP_NUM_THREADS=2")) ==
        "pass fail pass ");
}

TEST_CASE("a routine that uses a variable which it has not set fails every time, and so does its program") {
  for (const std::string subject : {"dscal --N 3 --alpha 2", "dpotrf --N 1", "dpotrf --N 1 --batch 2"}) {
    CHECK(statuses_of("run --no-shrink --draw 1:3 --function " + subject + with_faults()) == "fail fail fail ");
    const auto written = Folder().ksweep("reproduce --function " + subject + faulty_backend());
    CHECK_CONTAINS(written.out, "fill_stack(");
    CHECK_CONTAINS(written.err, "it fails here");
  }
}

TEST_CASE("a refusal of lower-case letters is reported as one, though the library's xerbla would exit") {
  const std::string run = "run --no-shrink --function dsyr --N 1 --interface ";
  CHECK(Folder().ksweep(run + "fortran" + with_faults()).status == 0);
  const auto refused = Folder().ksweep(run + "fortran-lowercase" + with_faults());
  CHECK(refused.status == 1);
  CHECK_CONTAINS(refused.out, "DSYR told xerbla that its argument 1 is illegal");
  CHECK(refused.out.find("crash") == std::string::npos);
}

TEST_CASE("row-major calls that conjugate their vectors are right through every interface of netlib's BLAS") {
  const auto netlib = system_library("blas/libblas.so.3");
  if (!netlib) return;
  const std::string run = "run --order row --N 3 --incx 1,-2 --interface cblas,fortran,fortran-lowercase ";
  for (const char* options : {"--function zgemv,ctrmv --transA c", "--function zhemv", "--function zher2 --incy 1"})
    CHECK(Folder().ksweep(run + options + cpu_blas_with(*netlib)).status == 0);
  const std::string same = "run --function zher2,cgerc --order row --sameInputs true --interface fortran";
  CHECK(Folder().ksweep(same + cpu_blas_with(*netlib)).status == 0);
}

}  // namespace ksweep::test

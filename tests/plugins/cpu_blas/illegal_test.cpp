#include "plugins/cpu_blas/libraries.hpp"

namespace ksweep::test {
namespace {

std::string with_slip(const std::string& slip) {
  return fmt::format(" -j 1 -b cpu_blas:library={},integers=32,env.SLIP={}", test_library("careless_checks"), slip);
}

}  // namespace

TEST_CASE("a sweep finds an illegal argument that is missed, misnamed, or reported without a return") {
  const std::string sweep = "sweep --function dger --max-size 4 --data exact --calling once";
  CHECK(Folder().ksweep(sweep + with_slip("none")).status == 0);
  for (const auto& [slip, reason] : {std::pair{"lda", "was not reported to xerbla"},
                                     {"number", "the illegal incy = 0 is argument 7, but xerbla was told 5"},
                                     {"goes-on", "was reported, but A was changed"}}) {
    const auto findings = Folder().results(sweep + with_slip(slip)).of_type("finding");
    REQUIRE(findings.size() == 1);
    CHECK_CONTAINS(findings[0]["cause"], "unchecked argument");
    CHECK_CONTAINS(findings[0]["reason"], reason);
  }
}

TEST_CASE("run makes an illegal call only when it is asked to") {
  const std::string run = "run --no-shrink --function dger --order column --M 3 --N 2";
  CHECK(Folder().results(run + " --lda 2" + with_slip("lda")).of_type("case")[0]["status"] == "invalid");
  CHECK(Folder().ksweep(run + with_slip("lda")).status == 0);
  CHECK_CONTAINS(Folder().ksweep(run + " --illegal lda" + with_slip("lda")).out,
                 "the illegal lda = 2 was not reported");
}

TEST_CASE("netlib's BLAS refuses each illegal argument through both interfaces") {
  const auto netlib = system_library("blas/libblas.so.3");
  if (!netlib) return;
  const std::string run = "run --M 0,3 --N 2 --order row,column --interface cblas,fortran --transA n,t ";
  for (const char* options : {"--function dgemm --K 4 --illegal transA,transB,M,N,K,lda,ldb,ldc",
                              "--function sgbmv --KL 1 --KU 0 --illegal KL,KU,lda,incx,incy"})
    CHECK(Folder().ksweep(run + options + cpu_blas_with(*netlib)).status == 0);
}

TEST_CASE("a CBLAS routine that goes on with a flag that it never set is caught every time, by its program too") {
  const auto netlib = system_library("blas/libblas.so.3");
  if (!netlib || !has_version("cpu_blas:library=" + *netlib, "libblas.so.3.11")) return;
  const auto subject = " --order column --M 2 --N 2 --illegal transA -b cpu_blas:library=" + *netlib;
  const auto result = Folder().ksweep("reproduce --out case.c --function sgemv" + subject);
  CHECK_CONTAINS(result.out, "was reported, but y was changed");
  CHECK_CONTAINS(result.out, "it fails here, with exit status 1");
  CHECK(Folder().ksweep("run --function sgemm" + subject).status == 0);
}

TEST_CASE("a fault whose smallest case reads past an operand is not called a write past that operand") {
  const auto netlib = system_library("blas/libblas.so.3");
  if (!netlib || !has_version("cpu_blas:library=" + *netlib, "libblas.so.3.11")) return;
  const auto result =
      Folder().ksweep("sweep --function sgemv --order column --illegal transA --max-size 9 --calling once --jobs 1" +
                      cpu_blas_with(*netlib));
  CHECK_CONTAINS(result.out, "sgemv: read past the end of ");
  CHECK_CONTAINS(result.out, "(other cases write)");
}

TEST_CASE("by rows, LAPACKE need not refuse the leading dimension of a matrix that the call does not use") {
  if (!system_library("liblapacke.so.3")) return;
  const auto run = Folder().ksweep(
      "run --function zgesvd --left_svect all --right_svect none --M 2 --N 10 --interface lapacke-work-row "
      "--illegal ldv");
  CHECK_MESSAGE(run.status == 0, run.out);
}

TEST_CASE("a solver must name an illegal argument in info, which OpenBLAS's own getrs does not") {
  const auto netlib = system_library("lapack/liblapack.so.3");
  const auto openblas = system_library("openblas-pthread/libopenblas.so.0");
  if (!netlib || !openblas || !has_version("cpu_blas:library=" + *openblas, "OpenBLAS 0.3.21")) return;
  const std::string run = "run --function dgetrs --N 3 --illegal trans,N,nrhs,lda,ldb";
  CHECK(Folder().ksweep(run + cpu_blas_with(*openblas, ",lapack=" + *netlib)).status == 0);
  CHECK_CONTAINS(Folder().ksweep(run + cpu_blas_with(*openblas)).out, "was not reported in info");
}

TEST_CASE("what LAPACKE leaves in a matrix when it refuses a call does not spoil the legal call") {
  if (!system_library("liblapacke.so.3")) return;
  const auto run =
      Folder().ksweep("run --function zheev --evect vectors --N 1,5 --interface lapacke-work-row --illegal uplo");
  CHECK_MESSAGE(run.status == 0, run.out);
}

TEST_CASE("a library that does not call xerbla gets no illegal argument") {
  const auto refused = Folder().ksweep("run --function dgemm --illegal M" + cpu_blas_with(test_library("planted")));
  CHECK(refused.status == 2);
}

}  // namespace ksweep::test

// What reference BLAS requires, and the differences that a backend may declare.
#include "plugins/cpu_blas/libraries.hpp"

namespace ksweep::test {
namespace {

std::string declaring(const std::string& inner, const std::string& settings) {
  return fmt::format(" -j 1 --no-shrink -b {}:env.INNER={},{}", test_library("declaring"), inner, settings);
}

std::string cpu_blas_path() { return build_path("lib/ksweep/cpu_blas.so").string(); }

std::string planted_with(const std::string& faults) {
  return declaring(cpu_blas_path(), "library=" + test_library("planted") + ",env.PLANTED=" + faults);
}

// The backend comes last in `arguments`.
void check_excused_only_if_declared(const std::string& arguments, const std::string& trait, const std::string& text) {
  const Folder folder;
  INFO(arguments);
  CHECK(folder.ksweep("run " + arguments).status == 1);
  const auto declared = folder.ksweep("run " + arguments + ",env.TRAIT=" + trait);
  CHECK_MESSAGE(declared.status == 0, declared.out);
  CHECK_CONTAINS(declared.out, text);
  CHECK(folder.ksweep("run --strict " + arguments + ",env.TRAIT=" + trait).status == 1);
}

int status_of(const std::string& arguments) { return Folder().ksweep("run " + arguments).status; }

}  // namespace

TEST_CASE("nrm2 must walk a vector whose increment is negative") {
  const std::string norm = "--function snrm2 --N 5 --incx -1,-3";
  CHECK(status_of(norm + " --strict" + planted_with("nothing")) == 0);
  check_excused_only_if_declared(norm + planted_with("no-norm-backwards"), "nrm2-needs-positive-increment",
                                 "nrm2 is 0 if the increment is negative");
}

TEST_CASE("reference BLAS has no trait in its reductions") {
  const auto reference = system_library("blas/libblas.so.3");
  if (!reference) return;
  CHECK(status_of(
            "--strict --function nrm2,asum,iamax,scal --N 1,7 --incx 1,-2 --data exact,extreme-nonfinite --draw 0:9" +
            cpu_blas_with(*reference)) == 0);
}

TEST_CASE("a search that a NaN misleads has a trait") {
  const auto search = "--function isamax --N 9 --data extreme-nonfinite --draw 0:29" + planted_with("nan-gives-last");
  CHECK_CONTAINS(Folder().ksweep("run " + search).out, "neither it nor the best number");
  CHECK(status_of("--strict " + search) == 1);
}

TEST_CASE("an unscaled nrm2 is excused only for what its squares lose") {
  const std::string norm =
      "--function snrm2 --N 1,9 --data extreme-huge,extreme-tiny,extreme-subnormal,extreme-unbalanced --draw 0:9";
  check_excused_only_if_declared(norm + planted_with("squares-overflow"), "unscaled-nrm2",
                                 "nrm2 overflows or underflows");
  CHECK(status_of("--function snrm2 --N 5 --incx -1" + planted_with("no-norm-backwards,env.TRAIT=unscaled-nrm2")) == 1);
}

TEST_CASE("reading the imaginary parts of a diagonal excuses nothing off it") {
  const auto update = "--function cher --order column --uplo upper --N 4 --data exact,real" +
                      declaring(cpu_blas_path(), "library=" + test_library("small_blas"));
  check_excused_only_if_declared(update, "reads-imaginary-diagonal", "the imaginary parts of a Hermitian diagonal");
  CHECK(Folder().results("run " + update + ",env.WRONG=1,env.TRAIT=reads-imaginary-diagonal").totals()["fail"] == 2);
}

TEST_CASE("flushing 16-bit inputs excuses neither single precision nor other errors") {
  const std::string sizes = " --M 4 --N 4 --K 64 --draw 0:3 --data ";
  const std::string trait = ",env.TRAIT=flushes-16-bit-subnormals";
  check_excused_only_if_declared("--function gemm_hss" + sizes + "extreme-subnormal" + planted_with("flushes-as-half"),
                                 "flushes-16-bit-subnormals", "flushed to zero");
  CHECK(status_of("--function sgemm" + sizes + "extreme-subnormal" + planted_with("flushes-as-half" + trait)) == 1);
  CHECK(status_of("--function gemm_hss" + sizes + "real" + planted_with("sums-in-half" + trait)) == 1);
}

TEST_CASE("cutting the products of subnormal 16-bit numbers excuses neither flushing them nor single precision") {
  const std::string sizes = " --M 16 --N 16 --K 3 --beta 0 --draw 0:3 --data extreme-subnormal";
  const std::string trait = ",env.TRAIT=cuts-subnormal-products";
  check_excused_only_if_declared("--function gemm_hss" + sizes + planted_with("cuts-as-half"),
                                 "cuts-subnormal-products", "lose their low bits");
  CHECK(status_of("--function gemm_hss" + sizes + planted_with("flushes-as-half" + trait)) == 1);
  CHECK(status_of("--function sgemm" + sizes + planted_with("cuts-as-half" + trait)) == 1);
}

TEST_CASE("a gels that assumes full rank need not report a singular matrix") {
  const auto backend = declaring(test_library("tampering"), "inner=" + cpu_blas_path());
  check_excused_only_if_declared("--function dgels --N 4 --matrix singular --tamper set:info:0:0:-30" + backend,
                                 "gels-assumes-full-rank", "gels does not report");
  CHECK(status_of("--function dgels --N 4 --tamper set:info:0:0:-30" + backend + ",env.TRAIT=gels-assumes-full-rank") ==
        1);
}

}  // namespace ksweep::test

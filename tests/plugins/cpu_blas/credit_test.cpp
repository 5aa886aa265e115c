// A library is tested, and named, only for what it computes.
#include "plugins/cpu_blas/libraries.hpp"
#include "support/sanitizer.hpp"

namespace ksweep::test {

TEST_CASE("a named library gets no solver from the system, or from a library that it needs") {
  const Folder folder;
  const auto run =
      folder.results("run --function dpotrf,dgetrf,dgetrf_npvt" + cpu_blas_with(test_library("small_blas")));
  CHECK(run.status != 0);
  REQUIRE(run.of_type("case").size() == 3);
  for (const auto& record : run.of_type("case")) {
    CHECK(record["status"] == "unsupported");
    CHECK_CONTAINS(record["reason"], "add lapack=PATH");
  }
  const auto listed = folder.ksweep("list cpu_blas:library=" + test_library("small_blas")).out;
  CHECK_MESSAGE(listed.find("potrf") == std::string::npos, listed);
}

TEST_CASE("a named library gets no credit for ksweep's own loops") {
  const Folder folder;
  const std::string run = "run --function contraction,permutation,reduction,binary,trinary";
  using Totals = std::map<std::string, size_t>;
  CHECK(folder.results(run + cpu_blas_with(test_library("small_blas"))).totals() == Totals{{"unsupported", 5}});
  const auto with_gemm = folder.results(run + cpu_blas_with(test_library("planted")));
  CHECK(with_gemm.totals() == Totals{{"pass", 1}, {"unsupported", 4}});
  CHECK(with_gemm.of_type("case").at(0)["composed"] == "ksweep's own copies around sgemm");
  CHECK(folder.results("run --function permutation").of_type("case").at(0)["composed"] == "ksweep's own loops");
}

TEST_CASE("the header names every library that computes") {
  const Folder folder;
  const auto header = [&](const std::string& settings) {
    return lines_of(
               folder.ksweep("run --function sdsdot --N 1" + cpu_blas_with(test_library("small_blas"), settings)).out)
        .at(0);
  };
  CHECK_CONTAINS(header(""), "small_blas.so, with /");
  CHECK_CONTAINS(header(""), "/libborrowed.so, CBLAS");
  const auto blas = system_library("blas/libblas.so.3");
  const auto lapack = system_library("lapack/liblapack.so.3");
  if (!blas || !lapack) return;
  const auto blas_file = std::filesystem::canonical(*blas).string();
  CHECK_CONTAINS(header(",lapack=" + *lapack), "[" + std::filesystem::canonical(*lapack).string() + ", with /");
  const auto preloaded =
      folder.ksweep("run --function dgetrf -b cpu_blas:env.LD_PRELOAD=" + *blas + ",lapack=" + *lapack);
  if (has_plain_heap()) CHECK_CONTAINS(preloaded.out, "with " + blas_file);
}

TEST_CASE("a solver's batch is marked as a loop, and a form that LAPACK lacks by its parts") {
  std::vector<std::string> marks;
  for (const auto& record :
       Folder().results("run -j 1 --function dgetrf,dgetrf_npvt --N 3 --batch 1,2").of_type("case"))
    marks.push_back(record["composed"]);
  CHECK(marks ==
        std::vector<std::string>{"", "a loop over dgetrf", "calls of dtrsm and dgemm", "a loop over dtrsm and dgemm"});
}

}  // namespace ksweep::test

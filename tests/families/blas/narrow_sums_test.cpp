// Exact data must show sums that are kept in too few bits. cpu_blas makes the 16-bit gemms of the library's sgemm.
#include "plugins/cpu_blas/libraries.hpp"

namespace ksweep::test {

TEST_CASE("a gemm that adds in 16 bits fails at every length and in every draw") {
  const Folder folder;
  const auto totals = [&](const std::string& functions, const std::string& fault) {
    return folder
        .results("run --M 1,3 --N 1,2 --K 3,4,64,4096,20001 --order row,column --transA n,t --draw 0:2 --function " +
                 functions + cpu_blas_with(test_library("planted"), ",env.PLANTED=" + fault))
        .totals();
  };
  CHECK(totals("gemm_bbs,gemm_bss", "sums-in-bfloat16") == StatusCounts{{"fail", 480}});
  CHECK(totals("gemm_hhs,gemm_hss,gemm_bbs", "sums-in-half") == StatusCounts{{"fail", 720}});
  CHECK(totals("gemm_bbs,gemm_bss,gemm_hhs,gemm_hss", "fused-and-backwards") == StatusCounts{{"pass", 960}});
}

TEST_CASE("the large terms leave such gemms exact, whatever the scalars") {
  const auto run = Folder().results(
      "run --function gemm_bbs,gemm_hhs,gemm_bss,gemm_hss --M 2 --N 3 --K 3,5,999 --alpha 1,-2,0.5,3 "
      "--beta 0,1,-0.5 --batch 1,2" +
      cpu_blas_with(test_library("planted")));
  CHECK(run.totals() == StatusCounts{{"pass", 288}});
}

TEST_CASE("an sdsdot that adds in single precision fails with exact data") {
  CHECK(Folder()
            .results("run --function sdsdot --N 3,10,5000 --alpha 0,1 --draw 0:4" +
                     cpu_blas_with(test_library("small_blas")))
            .totals() == StatusCounts{{"fail", 30}});
}

}  // namespace ksweep::test

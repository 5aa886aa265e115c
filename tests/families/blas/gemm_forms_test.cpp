#include <fmt/format.h>

#include "support/program.hpp"

namespace ksweep::test {
namespace {

std::string planted(const std::string& fault) { return " --no-shrink " + backend_with(fault); }

}  // namespace

TEST_CASE("batches, conjugation, a separate D and mixed precisions pass in every combination") {
  const auto run = Folder().ksweep(
      "run --function cgemm,gemm_mixed --M 5 --N 3 --K 1,70 --batch 1,3 --batching strided,pointers --separateD "
      "false,true "
      "--conjA false,true --transA n,t,c --order row,column --beta 0,2 --data exact,real,extreme --guard start");
  CHECK_CONTAINS(run.out, "OK: 4,608 pass");
}

TEST_CASE("members may be interleaved") {
  CHECK(Folder()
            .results("run --function dgemm --order column --M 3 --N 4 --K 5 --batch 6 --lda 18 --strideA 3 --ldc 24 "
                     "--strideC 4")
            .totals() == StatusCounts{{"pass", 1}});
}

TEST_CASE("each form fails on a faulty library") {
  const Folder folder;
  const std::string sizes = " --M 5 --N 3 --K 9 --transA t";
  CHECK(folder.results("run --function gemm_mixed --data exact,real" + sizes + planted("k-tail")).totals() ==
        StatusCounts{{"fail", 12}});
  CHECK(folder.results("run --function cgemm --conjA false,true" + sizes + planted("forgets-conjugate")).totals() ==
        StatusCounts{{"fail", 1}, {"pass", 1}});
  CHECK(folder.results("run --function sgemm --beta 0 --separateD true" + sizes + planted("beta-0-reads-c")).totals() ==
        StatusCounts{{"fail", 1}});
  const auto last =
      folder.results("run --function sgemm --batch 300 --batching pointers" + sizes + planted("every-300th-call"));
  CHECK_CONTAINS(last.of_type("case").at(0)["reason"], "in member 299 of the batch, C(4,2)");
}

TEST_CASE("lost input bits show at any length, with exact and with real data") {
  CHECK(Folder()
            .results("run --function sgemm --M 8 --N 8 --K 1,16,256,4096 --data exact,real" + planted("tf32"))
            .totals() == StatusCounts{{"fail", 8}});
}

}  // namespace ksweep::test

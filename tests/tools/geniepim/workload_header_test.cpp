#include "base/usage_error.hpp"
#include "support/program.hpp"
#include "tools/geniepim/workload.hpp"

namespace ksweep::test {
namespace {

using WorkloadFormat = geniepim::Workload::Format;

// M, K, N and the matrices of the first GEMV.
std::vector<int64_t> first_gemv(const std::string& text, WorkloadFormat format = WorkloadFormat::gemm) {
  const Folder folder;
  folder.write("work.in", text);
  const geniepim::Workload workload(folder / "work.in", format, [](const auto&) {});
  const auto gemv = workload.at(0);
  return {gemv.rows, gemv.columns, gemv.vectors, gemv.matrices};
}

}  // namespace

TEST_CASE("a workload's columns are found by their names") {
  for (const std::string text : {
           "model,source,K,M,matrices,N\na,b,32,64,3,2",
           "name,matrix_id,gemm_k,gemm_m,gemm_n_values,batch_size\na,b,32,64,2,3",
           "My layers\nN;m (rows);k (columns);Batch;notes;Model;Source\n,,elements\n2;64;32;3;;a;b",
           "model,source,M,K,matrices,N,notes\na,b,64,32,3,2,slow",
           "net,what,K,M,count,N\na,b,32,64,3,2",
           "model,name,M,K,batch,N\na,b,64,32,3,2",
           "a,b,c,d,e,f\na,b,64,32,3,2",
           "model,source,M\na,b,64,32,3,2",
       }) {
    INFO(text);
    CHECK(first_gemv(text) == std::vector<int64_t>{64, 32, 2, 3});
  }
  CHECK(first_gemv("NAME,I,H,A,B_LIST,SL_LIST,PROMPT_SIZE_LIST,T_LIST\nm,256,64,4,1,5,x,x", WorkloadFormat::models) ==
        std::vector<int64_t>{192, 64, 5, 1});
}

TEST_CASE("a header that leaves the order open is refused") {
  CHECK_THROWS_WITH_AS(first_gemv("model,source,K,height,matrices,N\na,b,32,64,3,2"),
                       doctest::Contains("work.in:1: the header puts the columns in an order of its own"), UsageError);
  CHECK_THROWS_WITH_AS(first_gemv("model,source,M,M,matrices,N\na,b,32,64,3,2"),
                       doctest::Contains("two columns that mean M"), UsageError);
}

}  // namespace ksweep::test

#include "support/builds.hpp"

namespace ksweep::test {
namespace {

Result cases_of_log(const std::string& text) {
  const Folder folder;
  folder.write("bench.log", text);
  return folder.ksweep("cases bench.log");
}

}  // namespace

TEST_CASE("rocblas-bench commands become the cases that they mean") {
  const std::string sizes = " -m 2 -n 3 -k 4 --alpha 1 --beta 0 ";
  const std::string ours = " --order column --M 2 --N 3 --K 4 --alpha 1 --beta 0";
  const std::vector<std::pair<std::string, std::string>> meanings{
      {"-f gemm -r f32_c --transposeA C --transposeB N -m 2 -n 3 -k 4 --alpha 1 --alphai -2 --lda 4 --ldb 5 --beta 0.5 "
       "--ldc 2 --atomics_not_allowed",
       "cgemm --order column --transA c --transB n --M 2 --N 3 --K 4 --lda 4 --ldb 5 --ldc 2 --alpha 1-2i --beta 0.5"},
      {"-f gemm >> out.txt", "sgemm --order column --M 128 --N 128 --K 128 --alpha 1 --beta 0"},
      {"--api 1 -f gemm_batched -r d --batch_count 5" + sizes, "dgemm" + ours + " --batch 5 --batching pointers"},
      {"-f gemm_strided_batched -r h --stride_a 8 --stride_b 12 --stride_c 7 --batch 2" + sizes,
       "hgemm" + ours + " --batch 2 --strideA 8 --strideB 12 --strideC 7"},
      {"-f gemm_ex --a_type bf16_r --b_type bf16_r --c_type f32_r --d_type f32_r --compute_type f32_r --algo 0" + sizes,
       "gemm_bss" + ours},
      {"-f gemm_ex --a_type i8_r --b_type i8_r --c_type i32_r --d_type i32_r --compute_type i32_r --ldd 9" + sizes,
       "gemm_i8ii" + ours + " --separateD true --ldd 9"},
      {"-f trsm -r f64_r --side R --uplo L --transposeA T --diag U -m 2 -n 3 --alpha 2 --lda 3 --ldb 2",
       "dtrsm --order column --transA t --side right --uplo lower --diag unit --M 2 --N 3 --lda 3 --ldb 2 --alpha 2"},
      {"-f trsv -r s -m 7 --incx -1", "strsv --order column --N 7 --incx -1"},
      {"-f scal --a_type f64_c --b_type f64_r -n 7 --alpha 2 --incx 1", "zdscal --N 7 --incx 1 --alpha 2"},
      {"-f scal --a_type f32_c --b_type f32_c -n 7 --alpha 2", "cscal --N 7 --alpha 2"},
      {"-f rot --a_type f32_c --b_type f32_r --c_type f32_r -n 7", "csrot --N 7"},
      {"-f nrm2 -r f32_c -n 7", "scnrm2 --N 7"},
      {"-f iamax -r f64_r -n 7", "idamax --N 7"},
      {"-f dot -r f64_c -n 7", "zdotu --N 7"},
  };
  for (const auto& [theirs, meaning] : meanings) {
    const auto read = cases_of_log("./rocblas-bench " + theirs + "\n");
    CHECK_MESSAGE(read.out == "--function " + meaning + " --calls 1\n", read.out, read.err);
  }
}

TEST_CASE("a log's repeats are counted, and what has no case is named") {
  const auto read = cases_of_log(
      "./rocblas-bench -f asum -r f32_r -n 7\r\n./rocblas-bench -f geam -r f32_r\r\n./rocblas-bench -f asum -r f32_r "
      "-n "
      "7\r\n     40 /opt/rocm/bin/rocblas-bench -f asum -n 7\r\n./rocblas-bench -f geam -r f64_r\r\n"
      "./rocblas-bench -f rot --a_type f32_c --b_type f32_r --c_type f32_c\r\n");
  CHECK(read.out == "--function sasum --N 7 --calls 42\n");
  CHECK_CONTAINS(read.err, "bench.log:2: left out 2 calls, since there is no case for geam");
  CHECK_CONTAINS(read.err, "bench.log:6: left out 1 call, since there is no case for rot in these types");
}

TEST_CASE("a bad rocblas-bench command is refused, with its line") {
  const std::vector<std::pair<std::string, std::string>> refusals{
      {"-f gemm --ldaa 3", "did you mean 'lda'"},
      {"-f gemm -m 1,2", "m: '1,2' is not"},
      {"-f gemm --transposeA X", "'X' is not one"},
      {"-f gemm -m", "-m needs a value"},
      {"-r f32_r", "has no -f"},
  };
  for (const auto& [theirs, complaint] : refusals) {
    const auto read = cases_of_log("\nrocblas-bench " + theirs);
    CHECK(read.status == 2);
    CHECK_CONTAINS(read.err, "bench.log:2: ");
    CHECK_CONTAINS(read.err, complaint);
  }
}

}  // namespace ksweep::test

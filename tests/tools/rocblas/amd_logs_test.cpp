// The logs and lists of rocBLAS, hipBLASLt and rocSOLVER, as people post them.
#include "support/program.hpp"

namespace ksweep::test {
namespace {

Result cases_of_file(const std::string& text, const std::string& name = "a.log") {
  const Folder folder;
  folder.write(name, text);
  return folder.ksweep("cases " + name);
}

using Meanings = std::vector<std::pair<std::string, std::string>>;

void check_meanings(const std::string& start, const Meanings& meanings, const std::string& name = "a.log") {
  for (const auto& [theirs, ours] : meanings) {
    const auto read = cases_of_file(start + theirs + "\n", name);
    CHECK_MESSAGE(read.out.starts_with("--function " + ours), read.out, read.err);
    CHECK(read.err.empty());
  }
}

void check_left_out(const std::string& start, const Meanings& causes) {
  for (const auto& [theirs, cause] : causes) {
    const auto read = cases_of_file(start + theirs + "\nrocblas-bench -f asum -n 7\n");
    CHECK(read.out == "--function sasum --N 7 --calls 1\n");
    CHECK_CONTAINS(read.err, "a.log:1: left out 1 call, since ");
    CHECK_CONTAINS(read.err, cause);
  }
}

const std::string log_sizes = " -m 2 -n 3 -k 4";
const std::string log_gemm = " --order column --M 2 --N 3 --K 4 --alpha 1 --beta 0";

}  // namespace

TEST_CASE("a log's other lines are skipped and counted") {
  const auto read = cases_of_file(
      "rocblas_create_handle,atomics_allowed\nrocblas_sasum,7,0x7f00,1\n./rocblas-bench -f asum -r f32_r -n 7\n"
      "it's epoch 1\n[rank0]: 50%|##   |./rocblas-bench -f asum \\\n -n 7 2>&1\n# rocblas-bench -f asum -n 7\n");
  CHECK(read.out == "--function sasum --N 7 --calls 2\n");
  CHECK(read.err == "ksweep: a.log:1: skipped 3 lines with no bench command, from this one on\n");
  CHECK_CONTAINS(cases_of_file("rocblas_sasum,7,0x7f00,1\n").err, "no line has --function, rocblas-bench");
  CHECK(cases_of_file("--function sdot\nsdot\n").status == 2);
  check_left_out("./rocblas-bench -f ", {{"gemm_grouped_batched --group_count 2", "no case for gemm_grouped_batched"},
                                         {"gemm --group_count 2", "unknown option 'group_count'"},
                                         {"gemm -m", "-m needs a value"}});
}

TEST_CASE("batches keep their strides, and gemm's leading dimensions are raised as the bench program raises them") {
  check_meanings("./rocblas-bench -f ",
                 {{"gemm_strided_batched --stride_a 8 --stride_b 0 --batch_count 3" + log_sizes,
                   "sgemm" + log_gemm + " --batch 3 --strideA 8 --strideB 0 --calls 1"},
                  {"gemm_strided_batched --lda 0 --ldb 3 --stride_c 0 --batch_count 3" + log_sizes,
                   "sgemm" + log_gemm + " --batch 3 --calls 1"},
                  {"gemv_batched -r f64_r -m 2 -n 3 --batch_count 3",
                   "dgemv --order column --M 2 --N 3 --alpha 1 --beta 0 --batch 3 --batching pointers --calls 1"},
                  {"axpy_strided_batched -n 3 --stride_x 0 --stride_y 4 --batch 2",
                   "saxpy --N 3 --alpha 1 --batch 2 --stridex 0 --stridey 4 --calls 1"},
                  {"iamax_strided_batched -r f32_r -n 3 --incx 1 stride_x 5 --batch_count 2",
                   "isamax --N 3 --incx 1 --batch 2 --stridex 5 --calls 1"}});
}

TEST_CASE("rocBLAS's lists of problems are suites, in a YAML file or as its profile log") {
  const Meanings problems{
      {R"({ rocblas_function: "rocblas_dgemm", M: 2, N: 3, K: 4, ldd: 9, iters: 10, call_count: 7 })",
       "dgemm" + log_gemm + " --calls 7"},
      {"{ rocblas_function: rocblas_gemm_ex, atomics_mode: atomics_allowed, a_type: bf16_r, b_type: bf16_r, c_type: "
       "f32_r, d_type: f32_r, compute_type: f32_r, M: 2, N: 3, K: 4, alpha: 1.0, flags: none }",
       "gemm_bss" + log_gemm},
      {"{ rocblas_function: rocblas_ztrsm_strided_batched_64, transa: 'C', m: 2, n: 3, stride_A: 0, batch_count: 2 }",
       "ztrsm --order column --transA c --M 2 --N 3 --alpha 1 --batch 2 --strideA 0"},
      {"{ rocblas_function: rocblas_cdotc, N: [2, 3] }", "cdotc --N 2 --calls 1\n--function cdotc --N 3"},
  };
  check_meanings("- ", problems);
  check_meanings("---\n- ", problems, "a.yaml");
  const auto block =
      cases_of_file("- rocblas_function: rocblas_sgeam\n- rocblas_function: rocblas_sdot\n  N: 5\n", "a.yml");
  CHECK(block.out == "--function sdot --N 5 --calls 1\n");
  CHECK_CONTAINS(block.err, "a.yml:1: left out 1 call, since there is no case for sgeam");
}

TEST_CASE("hipblaslt-bench's plain gemms are cases, and its others are named") {
  const std::string command = "hipblaslt-bench --api_method c" + log_sizes + " ";
  check_meanings(command,
                 {{"--ldd 2 --bias_type f32_r --activation_type none --scaleA 0 --print_kernel_info -v",
                   "gemm_hhs" + log_gemm + " --calls 1"},
                  {"-r f32_r --compute_type c_f32_r --ldd 5", "sgemm" + log_gemm + " --separateD true --ldd 5"},
                  {"-r bf16_r --batch_count 2 --stride_a 0 --stride_c 6 --stride_d 6",
                   "gemm_bbs" + log_gemm + " --batch 2 --strideA 0 --strideC 6 --calls 1"},
                  {"--batch_count 2 --stride_a 0 --stride_b 0 --stride_c 0 --stride_d 0",
                   "gemm_hhs" + log_gemm + " --batch 2 --calls 1"}});
  check_left_out(command, {{"--bias_vector --bias_source d", "with --bias_vector"},
                           {"--activation_type relu", "with --activation_type"},
                           {"--scaleA s", "with --scaleA"},
                           {"--grouped_gemm -m 3", "with --grouped_gemm"},
                           {"--a_type f8_r --b_type f8_r", "in these types"},
                           {"-r f32_r --compute_type xf32_r", "in these types"}});
}

TEST_CASE("rocsolver-bench's lines are cases, with guards") {
  const auto read = cases_of_file("./rocsolver-bench -f getrf -r d -m 6 -n 5 --lda 7\n");
  CHECK(read.out.starts_with("--function dgetrf --M 6 --N 5 --lda 7"));
  CHECK(read.out.find("--guard") == std::string::npos);
  check_meanings("./rocsolver-bench -f ", {{"potrf_batched -r z --uplo L -n 4 --lda 4 --batch_count 3",
                                            "zpotrf --uplo lower --N 4 --lda 4 --batch 3 --batching pointers"}});
  check_left_out("./rocsolver-bench -f ", {{"csrrf_solve -r d -n 9", "no case for csrrf_solve"},
                                           {"getrf -m 6 --lda 2", "illegal"},
                                           {"getrf -m 0", "empty"}});
}

}  // namespace ksweep::test

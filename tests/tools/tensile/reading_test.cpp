#include <fmt/format.h>

#include "support/program.hpp"
#include "tools/tensile/configuration_text.hpp"

namespace ksweep::test {
namespace {

using Lines = std::vector<std::string>;

Result cases_of(const std::string& text) {
  const Folder folder;
  folder.write("t.yaml", text);
  return folder.ksweep("cases t.yaml");
}

// Each case from its --M on.
Lines sizes_of(const std::string& text) {
  auto lines = lines_of(cases_of(text).out);
  for (auto& line : lines) line.erase(0, line.find("--M "));
  return lines;
}

void check_refusal(const std::string& text, const std::string& message) {
  const auto result = cases_of(text);
  CHECK(result.status == 2);
  CHECK_CONTAINS(result.err, message);
}

}  // namespace

TEST_CASE("Tensile's own files have the right number of problems") {
  const auto samples = shared_path("formats/tensile");
  if (!samples) return;
  const std::map<std::string, std::string> counts{
      {"float_complex_hip_cc", "9\n"},        {"double_complex_asm_cn", "9\n"}, {"sgemm_exact_dict", "4\n"},
      {"sgemm_general_batch_asm_nn", "18\n"}, {"hgemm_hpa_asm_tt", "50\n"},     {"dgemm_gb_global_ldd", "4\n"}};
  for (const auto& entry : counts)
    CHECK(Folder().ksweep(fmt::format("cases {}/{}.yaml --count", samples->string(), entry.first)).out == entry.second);
}

TEST_CASE("keys become options, with Tensile's defaults") {
  CHECK(
      cases_of(configuration_text("DataType: s", "Exact: [1, 2, 3]")).out ==
      "--function sgemm --order column --transA n --transB t --alpha 2 --beta 2 --separateD true --M 1 --N 2 --K 3\n");
  CHECK(cases_of(configuration_text("DataType: Z, TransposeA: True, TransposeB: False, ComplexConjugateA: yes, "
                                    "ComplexConjugateB: 1, UseBeta: False, Batched: True, StridedBatched: False",
                                    "Exact: [1, 2, 3, 4]",
                                    "DataInitTypeAlpha: 17, CEqualD: True, BufferOffsetB: 7, DataInitTypeA: 18"))
            .out ==
        "--function zgemm --order column --transA c --transB n --conjB true --alpha -1 --beta 0 --batching pointers "
        "--offBX 7 --data extreme --M 1 --N 2 --K 4 --batch 3\n");
}

TEST_CASE("the three types choose the function") {
  const std::map<std::string, std::string> functions{{"half", "hgemm"},
                                                     {"h, HighPrecisionAccumulate: True", "gemm_hhs"},
                                                     {"h, DestDataType: s", "gemm_hss"},
                                                     {"B, ComputeDataType: S", "gemm_bbs"},
                                                     {"b, DestDataType: single", "gemm_bss"},
                                                     {"I8, DestDataType: I", "gemm_i8ii"},
                                                     {"complexSingle", "cgemm"}};
  for (const auto& entry : functions)
    CHECK_CONTAINS(cases_of(configuration_text("DataType: " + entry.first, "Exact: [1, 2, 3]")).out,
                   " " + entry.second + " ");
}

TEST_CASE("ranges come first, with their first index fastest") {
  CHECK(sizes_of(configuration_text("DataType: s", "Exact: [9, 9, 9], Range: [[2, 5], 0, [1, 6, 7]]")) ==
        Lines{"--M 2 --N 2 --K 1", "--M 4 --N 4 --K 1", "--M 2 --N 2 --K 7", "--M 4 --N 4 --K 7", "--M 9 --N 9 --K 9"});
  const Lines growing{"--M 64 --N 64 --K 64", "--M 128 --N 128 --K 128", "--M 256 --N 256 --K 256",
                      "--M 448 --N 448 --K 448"};
  CHECK(sizes_of(configuration_text("DataType: s", "Range: [[64, 64, 64, 512]]")) == growing);
  CHECK(sizes_of("BenchmarkProblems: [[{DataType: s}, {ForkParameters: }]]") == growing);
  CHECK(sizes_of(configuration_text("DataType: s", "Range: [[9]], Exact: [1, 2, 3]", "SortProblems: True")) ==
        Lines{"--M 1 --N 2 --K 3", "--M 9 --N 9 --K 9"});
}

TEST_CASE("listed leading dimensions are raised, and strides are used as given") {
  CHECK(sizes_of(configuration_text("DataType: s, Batched: True",
                                    "Exact: [4, 5, 2, 6, 10, 11, 12, 1], Exact: {sizes: [4, 5, 2, 6], stridesA: [1, 3, "
                                    "-1], stridesD: [-1, 8, 4]}")) ==
        Lines{"--M 4 --N 5 --K 6 --batch 2 --lda 12 --ldb 5 --ldc 11 --ldd 10",
              "--M 4 --N 5 --K 6 --batch 2 --lda 3 --ldd 8 --strideD 4"});
}

TEST_CASE("a file runs as a suite") {
  const Folder folder;
  folder.write("t.yml",
               configuration_text("DataType: h, ComputeDataType: s, Batched: True",
                                  "Range: [[3, 6], 0, [2], [5]], Exact: {sizes: [4, 5, 2, 6], stridesD: [-1, 8, 4]}"));
  CHECK_CONTAINS(folder.ksweep("run t.yml --transA n,t").out, "OK: 6 pass");
}

TEST_CASE("aliases, merge keys and a file saved on Windows read as the plain file does") {
  CHECK(
      cases_of("\xEF\xBB\xBF---\r\nbase: &type {DataType: d, TransposeB: True}\r\nsize: &size [1, 2, "
               "3]\r\nBenchmarkProblems:\r\n"
               "- - TransposeB: 'False'\r\n    <<: *type\r\n  - BenchmarkFinalParameters: [ProblemSizes: [Exact: "
               "*size]]\r\n")
          .out ==
      "--function dgemm --order column --transA n --transB n --alpha 2 --beta 2 --separateD true --M 1 --N 2 --K 3\n");
}

TEST_CASE("what is unsupported or wrong is named, with its line") {
  const auto type = [](const std::string& keys) { return configuration_text(keys, "Exact: [1, 2, 3]"); };
  check_refusal(type("DataType: s, ZeroPadA: [[0, 2, 2, 2]]"), "t.yaml:3: ZeroPadA is unsupported");
  check_refusal(type("DataType: s, TransposA: True"), "the nearest key is TransposeA");
  check_refusal(type("NewKey: 1, OperationType: TensorContraction"),
                "t.yaml:3: OperationType: TensorContraction is unsupported");
  check_refusal(type("DataType: f8"), "t.yaml:3: DataType: f8 is unsupported");
  check_refusal(type("DataType: s, DestDataType: d"), "DestDataType d");
  check_refusal(type("DataType: s, Batched: maybe"), "t.yaml:3: Batched must be True or False");
  check_refusal(type("DataType: s, Batched: True"), "t.yaml:5: Exact must be [M, N, batch, K]");
  const auto sizes = [](const std::string& items) { return configuration_text("DataType: s", items); };
  check_refusal(sizes("MinStride: [1, 2, 3]"), "t.yaml:5: MinStride is unsupported");
  check_refusal(sizes("Exact: {sizes: [1, 2, 3], stridesB: [2, -1]}"), "t.yaml:5: stridesB: an element stride of 2");
  check_refusal(sizes("Range: [64, 64, 64]"), "for the size, write [64]");
  check_refusal(sizes(""), "lists no problems");
  check_refusal(configuration_text("DataType: s", "Exact: [1, 2, 3]", "DataInitTypeBeta: 9"),
                "t.yaml:1: DataInitTypeBeta: 9");
  check_refusal(configuration_text("DataType: s", "Exact: [1, 2, 3, 4, 5, 6, 7]", "CEqualD: 1"),
                "CEqualD needs ldc = ldd");
  check_refusal("BenchmarkProblems: [[{DataType: s}, {BenchmarkFinalParameter: }]]",
                "did you mean 'BenchmarkFinalParameters'");
  check_refusal("a: 1\nb: [}\n", "t.yaml:2: this is not valid YAML");
  check_refusal(sizes("Exact: [1, 2, 3]") + "---\nmore: 1\n", "t.yaml:7: a second YAML document");
  check_refusal("a:\n\tb: 1\n\tc: 2\n", "indented with a tab");
  check_refusal("BenchmarkProblems: [[{DataType: s}, {}, {OperationType: GEMM}]]", "unsupported in a size group");
  check_refusal("", "it has no BenchmarkProblems");
}

TEST_CASE("small files that stand for endless work are refused") {
  check_refusal(configuration_text("DataType: s", "Range: [[0, 9]]"), "t.yaml:5: Range: [0, 9] never ends");
  check_refusal(configuration_text("DataType: s", "Range: [[1, 1000000000000]]"), "more than 100,000 problems");
  check_refusal(configuration_text("DataType: s", "Range: [[1, 999], [1, 999], [1, 999]]"),
                "more than 100,000 problems");
  check_refusal("a: &a [*a]", "the alias refers to a value that holds it");
  std::string doubling = "a0: &a0 [x]\n";
  for (int i = 1; i < 50; ++i) doubling += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  check_refusal(doubling, "more than 1,000,000 values");
}

}  // namespace ksweep::test

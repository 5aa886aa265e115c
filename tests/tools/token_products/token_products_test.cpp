#include "support/program.hpp"

namespace ksweep::test {
namespace {

constexpr const char* tiny_model =
    "token-products --model tiny --layers 2 --hidden 32 --feed_forward 48 --heads 4 --kv_heads 2 --vocabulary 100 "
    "--context 10 --sequences 3";

TEST_CASE("a token's products are cases with their counts") {
  const auto result = Folder().ksweep(std::string(tiny_model) + " --function hgemm");
  CHECK(result.out ==
        "--function hgemm --M 64 --N 3 --K 32 --beta 0 --calls 2  # input_projection\n"
        "--function hgemm --M 32 --N 3 --K 32 --beta 0 --calls 2  # output_projection\n"
        "--function hgemm --M 10 --N 2 --K 8 --beta 0 --calls 12  # keys\n"
        "--function hgemm --M 8 --N 2 --K 10 --beta 0 --calls 12  # values\n"
        "--function hgemm --M 48 --N 3 --K 32 --beta 0 --calls 2  # up\n"
        "--function hgemm --M 32 --N 3 --K 48 --beta 0 --calls 2  # down\n"
        "--function hgemm --M 100 --N 3 --K 32 --beta 0 --calls 1  # vocabulary\n");
}

TEST_CASE("the products run on a library beside the model, whose times are marked") {
  const Folder folder;
  folder.write("token.txt", folder.ksweep(tiny_model).out);
  const auto result = folder.results("run token.txt -b cpu_blas -b pim_model --time --time-limit 0.0001");
  CHECK(result.totals() == StatusCounts{{"pass", 14}});
  for (const auto& record : result.of_type("case"))
    CHECK(record["clock"] == (record["backend"] == "pim_model" ? "modelled" : "measured"));
  CHECK_CONTAINS(result.out, "modelled vs measured");
}

TEST_CASE("a model that is too large for the PIM machine still has products") {
  CHECK_CONTAINS(Folder().ksweep("token-products --model Llama-3.1-405B").out, "--M 106496 --N 1 --K 16384");
}

TEST_CASE("token-products prints nothing for a wrong model or function") {
  for (const auto& [arguments, complaint] : {std::pair{"--model Llama-9", "unknown model 'Llama-9'"},
                                             {"--function sdot", "unknown gemm 'sdot'"},
                                             {"--product keys", "every product is printed"}}) {
    const auto result = Folder().ksweep(std::string("token-products ") + arguments);
    CHECK(result.status == 2);
    CHECK(result.out.empty());
    CHECK_CONTAINS(result.err, complaint);
  }
}

}  // namespace
}  // namespace ksweep::test

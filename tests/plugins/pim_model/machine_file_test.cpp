#include "figures.hpp"

namespace ksweep::test {
namespace {

TEST_CASE("a machine file gives the options other defaults") {
  const Folder folder;
  folder.write("wide.toml",
               "\xEF\xBB\xBFname = \"Wide\"\r\nchannels_per_stack = 16\r\ncolumn_ns = 2\r\npads_rows = true\r\n"
               "lane_shift = \"any\"\r\nweight_bits = 4\r\ncapacity_gib = 1\r\n");
  const auto result = folder.results("run -b pim_model:machine=wide.toml --function pim_gemv,pim_token -j 1");
  CHECK_CONTAINS(result.out, "Wide (modelled)");
  const auto cases = result.of_type("case");
  CHECK(cases.at(0)["metrics"] ==
        modelled("--function pim_gemv --channels_per_stack 16 --column_ns 2 --weight_bits 4")[0]["metrics"]);
  CHECK_CONTAINS(cases.at(1)["reason"], "does not fit in 1 GiB");

  const auto changed = folder.results("run -b pim_model:machine=wide.toml --function pim_gemv --channels_per_stack 8");
  CHECK(changed.of_type("case").at(0)["metrics"] ==
        modelled("--function pim_gemv --column_ns 2 --weight_bits 4")[0]["metrics"]);
}

TEST_CASE("every shipped machine estimates a token and computes a right product") {
  for (const auto& file : std::filesystem::directory_iterator(source_path("configs/pim/machines"))) {
    const auto backend = "run -b pim_model:machine=" + file.path().stem().string();
    INFO(backend);
    CHECK(Folder().results(backend + " --function pim_token").totals() == StatusCounts{{"estimated", 1}});
    CHECK(Folder().results(backend + " --function gemm_bss --M 40 --N 5 --K 70").totals() == StatusCounts{{"pass", 1}});
  }
  CHECK(Folder().results("run -b pim_model:machine=stock --function pim_token").of_type("case").at(0)["metrics"] ==
        modelled("--function pim_token")[0]["metrics"]);
}

TEST_CASE("a bad machine file is refused with its line and cause") {
  const std::map<std::string, std::string> complaints{
      {"\nchannels = 4", "m.toml:2: unknown key 'channels'"},
      {"[machine]\nstacks = 4", "m.toml:1: unknown key 'machine'"},
      {"stacks = 0", "m.toml:1: stacks must be an integer of at least 1"},
      {"stacks = 1.5", "stacks must be an integer"},
      {"stacks = [1, 2]", "stacks must be one value"},
      {"alu_rate = 0", "alu_rate must be a number above 0"},
      {"column_ns = nan", "column_ns must be a number of at least 0"},
      {"vector_file = \"in\"", "vector_file must be output or input"},
      {"host_memories = \"MEM:120\"", "m.toml: --host_memories"},
      {"stacks: 2", "m.toml:1:"}};
  for (const auto& [text, complaint] : complaints) {
    const Folder folder;
    folder.write("m.toml", text);
    const auto result = folder.ksweep("run -b pim_model:machine=m.toml --function pim_gemv");
    CHECK(result.status == 2);
    CHECK_CONTAINS(result.err, complaint);
  }
  CHECK_CONTAINS(Folder().ksweep("run -b pim_model:machine=stok --function pim_gemv").err, "shared-units, stock");
}

}  // namespace
}  // namespace ksweep::test

#include <fmt/format.h>

#include "base/text.hpp"
#include "figures.hpp"

namespace ksweep::test {
namespace {

double gemv_metric(const std::string& arguments, const std::string& name = "pim_ns") {
  return metric(modelled("--function pim_gemv " + arguments)[0], name);
}

TEST_CASE("split K is corrected by default") {
  CHECK(gemv_metric("--M 768 --split_k 2", "padded_rows") == 1024);
  CHECK(gemv_metric("--M 768 --split_k 2 --correct_split_k false", "padded_rows") == 1280);
  CHECK(gemv_metric("--M 768 --split_k 8", "bank_row_blocks") == 3);
  CHECK(gemv_metric("--M 768 --split_k 8 --correct_split_k false", "bank_row_blocks") == 1);
}

TEST_CASE("independent matrices share the channels by default") {
  const std::string heads = "--M 128 --K 1024 --matrices 32 ";
  CHECK(gemv_metric(heads, "concurrent_matrices") == 8);
  CHECK(gemv_metric(heads) == near(4 * gemv_metric("--M 128 --K 1024 --channels_per_stack 1")));
  CHECK(gemv_metric(heads + "--spread_matrices false") == near(32 * gemv_metric("--M 128 --K 1024")));
  CHECK(gemv_metric(heads + "--split_k 4", "concurrent_matrices") == 2);
}

TEST_CASE("a token takes the time of its products") {
  const auto token = modelled(
      "--function pim_token --layers 3 --hidden 512 --feed_forward 1376 --gated true --heads 8 "
      "--kv_heads 2 --vocabulary 32000 --context 300 --sequences 2")[0];
  for (const std::string name : {"host_ns", "pim_ns"}) {
    const auto of = [&](int m, int k, int n = 2, int matrices = 1) {
      return gemv_metric(fmt::format("--M {} --K {} --N {} --matrices {}", m, k, n, matrices), name);
    };
    const double attention = 3 * (of(300, 64, 4, 4) + of(64, 300, 4, 4));
    const double weights = 3 * (of(512 + 2 * 128, 512) + of(512, 512) + of(2 * 1376, 512) + of(512, 1376));
    CHECK(metric(token, name) == near(weights + attention + of(32000, 512)));
    if (name == "pim_ns") CHECK(metric(token, "attention_ns") == near(attention));
  }
  CHECK(metric(token, "hybrid_ns") < std::min(metric(token, "pim_ns"), metric(token, "host_ns")));
  CHECK_CONTAINS(modelled("--function pim_token --kv_heads 5")[0]["reason"], "must divide --heads");
  CHECK_CONTAINS(modelled("--function pim_token --heads 5")[0]["reason"], "must divide --hidden");
  CHECK_CONTAINS(modelled("--function pim_token --context 3 --split_k 2")[0]["reason"],
                 "values times scores: --split_k");
}

TEST_CASE("the crossover is the first batch size at which the host wins") {
  for (const auto& [study, batch] :
       {std::pair{"--function pim_gemv --alus_per_unit 2", "N"}, {"--function pim_token", "sequences"}}) {
    const auto found = metric(modelled(fmt::format("{} --crossover_up_to 99", study))[0], "host_wins_at_batch");
    REQUIRE(found > 1);
    const auto cases = modelled(fmt::format("{} --{} 1:{}", study, batch, found));
    for (const auto& record : cases) CHECK((metric(record, "speedup") <= 1) == (&record == &cases.back()));
    CHECK(std::isnan(
        metric(modelled(fmt::format("{} --crossover_up_to {}", study, found - 1))[0], "host_wins_at_batch")));
  }
}

TEST_CASE("energy is the counted commands times the costs given") {
  CHECK(std::isnan(gemv_metric("", "pim_energy_pj")));
  // On the stock machine, each of 128 banks in 8 channels reads 4096 words from 64 rows, and stores two registers.
  CHECK(gemv_metric("--mac_pj 1", "pim_energy_pj") == 128 * 4096);
  CHECK(gemv_metric("--row_open_pj 1", "pim_energy_pj") == 128 * (64 + 1));
  CHECK(gemv_metric("--register_write_pj 1", "pim_energy_pj") == 8 * 128);
  CHECK(gemv_metric("--store_pj 1", "pim_energy_pj") == 128 * 2 * 2);
  CHECK(gemv_metric("--other_command_pj 1", "pim_energy_pj") == 128 * 16 * 2);
  CHECK(gemv_metric("--host_byte_pj 1", "pim_energy_pj") == near(4096 + 4096 * 4));
  CHECK(gemv_metric("--host_byte_pj 1 --host_operation_pj 3", "host_energy_pj") == 4096 * 4096 * (1 + 2 * 3));
}

TEST_CASE("the shipped studies run, and their rows name the swept values") {
  const std::map<std::string, std::string> columns{{"design-space", "channels_per_stack"},
                                                   {"best-placement", "tile_order"},
                                                   {"token", "tokens_per_second"},
                                                   {"crossover", "host_wins_at_batch"},
                                                   {"energy", "pim_energy_pj"}};
  for (const auto& [name, column] : columns) {
    const Folder folder;
    const auto suite = shell_quote(source_path("configs/pim/" + name + ".toml").string());
    const auto result = folder.ksweep("run -b pim_model --out rows.csv " + suite);
    REQUIRE_MESSAGE(result.status == 0, result.err);
    CHECK_CONTAINS(result.out, "modelled");
    CHECK_CONTAINS(lines_of(read_file(folder / "rows.csv")).at(0), column);
  }
}

}  // namespace
}  // namespace ksweep::test

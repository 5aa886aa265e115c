#include <fmt/ranges.h>

#include "base/text.hpp"
#include "geniepim_folder.hpp"
#include "plugins/pim_model/figures.hpp"

namespace ksweep::test {
namespace {

// GeniePIM writes a number in several ways, even in a tile's shape ("8.0x32").
bool agree(std::string_view ours, std::string_view theirs) {
  if (ours == theirs) return true;
  if (theirs.find_first_not_of("0123456789.ex+-") != std::string_view::npos) return false;
  return std::ranges::equal(split(ours, 'x'), split(theirs, 'x'), [](std::string_view left, std::string_view right) {
    return std::stod(std::string(left)) == near(std::stod(std::string(right)));
  });
}

void check_output(const std::filesystem::path& configuration, const std::filesystem::path& workload,
                  const std::filesystem::path& golden) {
  for (const int format : {1, 2}) {
    INFO(golden.string(), ", format ", format);
    const Folder folder;
    const auto result = folder.ksweep(fmt::format(
        "geniepim --config_input_file {} --gemm_gen_mode {} --gemm_gen_input {} --output_file o --output_file_format "
        "{}",
        shell_quote(configuration.string()), workload.stem().string(), shell_quote(workload.string()), format));
    REQUIRE_MESSAGE(result.status == 0, result.err);
    CHECK(result.err.find("warning") == std::string::npos);
    const auto ours = lines_of(read_file(folder / "o"));
    const auto theirs = lines_of(read_file(golden / (format == 1 ? "expected.csv" : "expected_detail.csv")));
    REQUIRE(ours.size() == theirs.size());
    CHECK(ours[0] == theirs[0]);
    for (size_t i = 1; i < ours.size(); ++i)
      REQUIRE_MESSAGE(std::ranges::equal(split(ours[i], ','), split(theirs[i], ','), agree), ours[i], "\n", theirs[i]);
  }
}

TEST_CASE("the comparison of cells sees a small difference") {
  CHECK(agree("8x32", "8.0x32"));
  CHECK(agree("0", "0.0"));
  CHECK_FALSE(agree("8x16", "8.0x32"));
  CHECK_FALSE(agree("1.00000001", "1.0"));
  CHECK_FALSE(agree("true", "True"));
}

TEST_CASE("every golden case matches in both formats") {
  const auto cases = shared_path("pim/cases");
  if (!cases) return;
  size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(*cases)) {
    const auto& golden = entry.path();
    check_output(golden / "config.in", golden / (exists(golden / "gemm.in") ? "gemm.in" : "models.in"), golden);
    ++count;
  }
  CHECK(count >= 13);
}

TEST_CASE("GeniePIM's own input files give its figures") {
  const auto pim = shared_path("pim");
  if (!pim) return;
  check_output(*pim / "upstream/config.in", *pim / "upstream/gemm.in", *pim / "cases/stock-gemm");
  check_output(*pim / "upstream/sf_config.in", *pim / "upstream/models.in", *pim / "cases/stock-scaled-llm");
}

TEST_CASE("the defaults are the stock machine") {
  const auto record = modelled("--function pim_gemv --M 4096 --K 4096")[0];
  CHECK(record["status"] == "estimated");
  CHECK(record["clock"] == "modelled");
  CHECK(std::stod(record["seconds"]) == near(21230.20141861e-9));
  CHECK(metric(record, "mac_ns") == near(17476.268032));
  CHECK(metric(record, "row_open_ns") == near(2496));
  CHECK(metric(record, "vector_write_ns") == near(1028.26670928));
  CHECK(metric(record, "swap_ns") == near(136.533344));
  CHECK(metric(record, "store_ns") == near(93.13333333));
  CHECK(metric(record, "host_ns") == near(4096.0 * 4096 / 120));
  CHECK(metric(record, "pim_with_transfers_ns") == near(21230.20141861 + (4096 + 4096 * 4) / 120.0));

  const GeniePimFolder folder;
  REQUIRE(folder.run().status == 0);
  CHECK(std::stod(std::string(split(folder.rows().at(1), ',').at(6))) == near(21230.20141861));
}

TEST_CASE("keys are walked in a fixed order, whatever that of the file") {
  const GeniePimFolder folder({"STACK_COUNT=1,2", "SPLIT_K_DEGREE=1,2,4"});
  REQUIRE(folder.run().status == 0);
  const auto rows = folder.rows();
  CHECK(rows.size() == 7);
  const auto& lines = folder.configuration();
  folder.write("config.in", fmt::format("{}", fmt::join(lines.rbegin(), lines.rend(), "\n")));
  REQUIRE(folder.run().status == 0);
  CHECK(folder.rows() == rows);
}

TEST_CASE("input that GeniePIM fails on has figures") {
  const std::vector<std::vector<std::string>> machines{
      {"HIDE_ROW_OPEN_OVERHEAD_FLAG=True", "BLOCK_SIZE=32"},
      {"ACT_SCALE_FACTOR_OPERAND_SIZE=512"},
      {"BANKS_PER_CHANNEL=7", "STACK_COUNT=3"},
      {"HOST_INDUCED_TURNAROUND_OVERHEAD=2.5"},
      {"IGNORE_INPUT_REGISTER_PRESSURE_FLAG=False", "REGISTERS_REQUIRED_FOR_VECTOR_SCALAR_DATA=1/0"}};
  for (const auto& changes : machines) {
    const GeniePimFolder folder(changes, "m,s,16384,4096,1,1");
    CHECK_MESSAGE(folder.run().status == 0, changes[0]);
    CHECK(folder.rows().size() == 2);
  }
  const auto crowded = modelled(
      "--function pim_gemv --M 16384 --block_size 32 --tile_order -1 --unlimited_input_registers false "
      "--unlimited_output_registers false --weight_scale_registers 3 --weight_scale_file output")[0];
  CHECK(metric(crowded, "group_row_blocks") == 1);
}

}  // namespace
}  // namespace ksweep::test

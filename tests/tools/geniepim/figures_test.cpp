// The expected figures are what GeniePIM 0.7.0 (commit c282f01) prints for these machines, which are our own.
#include <array>

#include "base/text.hpp"
#include "geniepim_folder.hpp"

namespace ksweep::test {
namespace {

// Between them, they make every term of the model differ from 0.
const std::array<std::vector<std::string>, 4> machine_changes{{
    {},
    {"OPERAND_SIZE=4", "ACT_OPERAND_SIZE=16", "UPCASTING_PIM_COMMANDS_OVERHEAD=2",
     "ACTIVATIONS_PIM_COMMANDS_OVERHEAD=3", "ASSUME_FREE_CROSS_SIMD_REDUCTION=False", "MAC_UNIT_OUTPUT_SIZE=0",
     "PIM_TILE_SHAPE_DEGREE=4", "BANKS_PER_PIM_UNIT=2"},
    {"BLOCK_SIZE=32", "SCALE_FACTOR_EXTRA_PIM_COMMANDS_OVERHEAD=1", "REGISTERS_MULT_REQUIRED_FOR_ACCUMULATION=2",
     "IGNORE_OUTPUT_REGISTER_PRESSURE_FLAG=False", "IGNORE_INPUT_REGISTER_PRESSURE_FLAG=False",
     "PIM_TILE_SHAPE_DEGREE=-1", "PIM_TILE_ORDER_DEGREE=-1"},
    {"BLOCK_SIZE=64", "PROCESS_SCALE_FACTORS_AT_HOST_FLAG=True", "SPLIT_K_DEGREE=2",
     "HOST_INDUCED_TURNAROUND_OVERHEAD=5"},
}};

// By column of the detailed output, and then by machine.
const std::map<std::string, std::array<std::string, 4>> expected_figures{
    {"pim_gemm_m", {"1536", "1536", "1536", "1536"}},
    {"host_gemm_time_ns", {"32768", "16384", "34816", "33792"}},
    {"pim_tile_shape", {"16x16", "4x128", "16x16", "16x16"}},
    {"pim_tile_order", {"3", "4", "2", "3"}},
    {"pim_req_scalar_input_reg", {"1", "8", "1", "1"}},
    {"pim_req_scale_factor_input_reg", {"0", "0", "1", "0"}},
    {"pim_req_output_reg", {"3", "16", "4", "3"}},
    {"pim_matrix_scale_factor_input_reg", {"0", "0", "1", "0"}},
    {"pim_req_grf_reg", {"3", "16", "4", "3"}},
    {"pim_req_srf_reg", {"1", "8", "3", "1"}},
    {"pim_row_overhead_time_ns", {"3024", "1512", "12096", "3024"}},
    {"pim_upcast_time_ns", {"0", "34560", "0", "0"}},
    {"pim_gemm_time_ns", {"17280", "69120", "17280", "17280"}},
    {"pim_act_fn_time_ns", {"0", "360", "0", "0"}},
    {"pim_write_mem_time_ns", {"384", "1224", "768", "384"}},
    {"pim_extra_write_mem_time_ns", {"0", "0", "0", "1920"}},
    {"pim_max_extra_row_overhead_time_ns", {"0", "0", "20736", "0"}},
    {"pim_extra_gemm_time_ns", {"0", "0", "2160", "0"}},
    {"pim_host_write_vector_data_time_ns", {"648", "3888", "1356", "432"}},
    {"pim_cro_induced_spill_load_accum_time_ns", {"135", "2160", "90", "90"}},
    {"pim_lane_shift_time_ns", {"0", "17280", "0", "0"}},
    {"pim_add_time_ns", {"0", "3960", "0", "0"}},
    {"pim_only_time_ns", {"21471", "134064", "54486", "23130"}},
    {"pim_host_read_input_time_ns", {"64", "128", "68", "66"}},
    {"pim_host_read_output_time_ns", {"512", "512", "512", "512"}},
    {"pim_host_read_local_blocks_output_time_ns", {"0", "0", "0", "5120"}},
    {"pim_host_read_matrix_scale_factors_time_ns", {"0", "0", "0", "1024"}},
    {"pim_induced_host_time_ns", {"0", "0", "0", "6656"}},
    {"pim_time_ns", {"21471", "134064", "54486", "29786"}},
};

TEST_CASE("four machines of our own have GeniePIM's figures") {
  for (size_t machine = 0; machine < machine_changes.size(); ++machine) {
    auto changes = machine_changes.at(machine);
    changes.insert(changes.end(), {"CHANNEL_PER_STACK=4", "BANKS_PER_CHANNEL=8", "DRAM_PARAMTERS=ours/15/13/2.5/33/9/7",
                                   "HOST_PEAK_MEM_COMPUTE=ours/MEM:96:0.75/4:40:0.5&8:20:0.5&16:10:0.5"});
    const GeniePimFolder folder(changes, "m,s,1536,768,2,3");
    REQUIRE(folder.run("--output_file_format 2").status == 0);
    const auto rows = folder.rows();
    const auto names = split(rows.at(0), ',');
    const auto cells = split(rows.at(1), ',');
    for (const auto& figure : expected_figures) {
      INFO(figure.first, " of machine ", machine);
      const std::string got(cells.at(std::ranges::find(names, figure.first) - names.begin()));
      const std::string& expected = figure.second.at(machine);
      if (got != expected) CHECK(fmt::format("{:.11g}", std::stod(got)) == expected);
    }
  }
}

}  // namespace
}  // namespace ksweep::test

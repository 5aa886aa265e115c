#include <fmt/ranges.h>

#include "base/text.hpp"
#include "geniepim_folder.hpp"
#include "plugins/pim_model/figures.hpp"

namespace ksweep::test {
namespace {

void check_refused_value(const std::string& key, const std::string& value, const std::string& cause) {
  INFO(key, "=", value);
  const GeniePimFolder folder({key + "=" + value});
  folder.write("out.csv", "earlier results\n");
  const auto result = folder.run("--skip_bad_rows");
  CHECK(result.status == 2);
  CHECK_CONTAINS(result.err, fmt::format("config.in:{}: {}_LIST: ", folder.line_of(key), key));
  CHECK_CONTAINS(result.err, cause);
  CHECK(folder.rows() == std::vector<std::string>{"earlier results"});
}

TEST_CASE("an integer below its least value is refused with the file, line and key") {
  for (const auto key : split("STACK_COUNT CHANNEL_PER_STACK BANKS_PER_CHANNEL DRAM_ROW_SIZE BANKS_PER_PIM_UNIT "
                              "PIM_ALU_PER_PIM_UNIT ORF_REGISTERS_PER_PIM_ALU IRF_REGISTERS_PER_PIM_ALU SIMD_WIDTH "
                              "PIM_ORF_REGISTER_SIZE PIM_IRF_REGISTER_SIZE MEMORY_INTERLEAVING_GRANULARITY_SIZE "
                              "OPERAND_SIZE ACT_OPERAND_SIZE BLOCK_SIZE SCALE_FACTOR_OPERAND_SIZE "
                              "ACT_SCALE_FACTOR_OPERAND_SIZE ACCUMULATION_OPERAND_SIZE "
                              "REGISTERS_MULT_REQUIRED_FOR_ACCUMULATION SPLIT_K_DEGREE",
                              ' '))
    check_refused_value(std::string(key), "8,0", "at least 1");
  for (const auto* step : {"SCALE_FACTOR_EXTRA", "UPCASTING", "ACTIVATIONS", "ACCUMULATION_REGISTER_LOAD",
                           "ACCUMULATION_REGISTER_SPILL", "OUTPUT_COMPACT_EXTRA"})
    check_refused_value(std::string(step) + "_PIM_COMMANDS_OVERHEAD", "-1", "at least 0");
  for (const auto* key : {"MEM_SPILL_SIZE", "MAC_UNIT_OUTPUT_SIZE"}) check_refused_value(key, "-1", "at least 0");
  for (const auto* key : {"PIM_TILE_SHAPE_DEGREE", "PIM_TILE_ORDER_DEGREE"})
    check_refused_value(key, "-2", "at least -1");
  for (const auto* stream : {"VECTOR_SCALAR", "VECTOR_SCALE_FACTOR", "MATRIX_SCALE_FACTOR"}) {
    const auto key = fmt::format("REGISTERS_REQUIRED_FOR_{}_DATA", stream);
    check_refused_value(key, "0/1", "at least 1");
    check_refused_value(key, "1/2", "0 or 1");
    check_refused_value(key, "1/-1", "unsupported");
  }
  check_refused_value("SPLIT_K_DEGREE", "-1", "unsupported");
}

TEST_CASE("any other bad value is refused likewise") {
  check_refused_value("PIM_COMPUTE_RATE", "1,0", "more than 0");
  check_refused_value("PIM_COMPUTE_RATE", "nan", "finite");
  check_refused_value("HOST_INDUCED_TURNAROUND_OVERHEAD", "-0.5", "negative");
  for (size_t i = 0; i < 6; ++i) {
    std::vector<int> times(6, 1);
    times[i] = -1;
    check_refused_value("DRAM_PARAMTERS", fmt::format("d/{}", fmt::join(times, "/")), "negative");
  }
  check_refused_value("DRAM_PARAMTERS", "d/1/2", "does not have the form");
  check_refused_value("HOST_PEAK_MEM_COMPUTE", "h/MEM:0:1/8:1:1", "peak above 0");
  check_refused_value("HOST_PEAK_MEM_COMPUTE", "h/MEM:1:1/8:1:-1", "fraction above 0");
  check_refused_value("HOST_PEAK_MEM_COMPUTE", "h/MEM:1:1&MEM:2:1/8:1:1", "MEM comes twice");
  check_refused_value("HOST_PEAK_MEM_COMPUTE", "h/MEM:1:1/8:1:1&08:2:1", "8 comes twice");
  check_refused_value("HOST_PEAK_MEM_COMPUTE", "h/MEM:1:1/int8:1:1", "width");
  check_refused_value("HOST_PEAK_MEM_COMPUTE", "h/MEM:1/8:1:1", "LABEL:PEAK:FRACTION");
  check_refused_value("HIDE_ROW_OPEN_OVERHEAD_FLAG", "1==1", "True, False, 1 or 0");
  check_refused_value("PIM_EXECUTION_MODE", "real", "REAL or OPTIM");
  check_refused_value("SHIFT_LANE_MODE", "2", "0 or 1");
  check_refused_value("STACK_COUNT", "1.5", "not an integer");
  check_refused_value("STACK_COUNT", "1,,2", "empty");
  check_refused_value("STACK_COUNT", "", "no value");
  check_refused_value("STACK_COUNT", "99999999999999999999", "out of range");
}

// `changes` are separated by spaces.
void check_broken_rule(const std::string& changes, const std::string& rule, const std::string& sizes = "4096,4096") {
  INFO(changes);
  const auto words = split(changes, ' ');
  const GeniePimFolder folder({words.begin(), words.end()}, "net,fc," + sizes + ",1,1");
  const auto result = folder.run();
  CHECK(result.status == 2);
  CHECK_CONTAINS(result.err, "work.in:2: net fc (M = ");
  CHECK_CONTAINS(result.err, rule);
  CHECK(folder.rows().size() == 1);
}

TEST_CASE("a combination that breaks a rule is refused with the rule") {
  check_broken_rule("SIMD_WIDTH=4", "OPERAND_SIZE_LIST must divide SIMD_WIDTH_LIST");
  check_broken_rule("OPERAND_SIZE=16 DRAM_ROW_SIZE=33", "OPERAND_SIZE_LIST must divide the bits of DRAM_ROW_SIZE_LIST");
  check_broken_rule("OPERAND_SIZE=16 MEMORY_INTERLEAVING_GRANULARITY_SIZE=33", "must divide the bits of MEMORY_INTER");
  check_broken_rule("PIM_ORF_REGISTER_SIZE=100", "must divide PIM_ORF_REGISTER_SIZE_LIST");
  check_broken_rule("PIM_IRF_REGISTER_SIZE=100", "must divide PIM_IRF_REGISTER_SIZE_LIST");
  check_broken_rule("SIMD_WIDTH=384", "SIMD_WIDTH_LIST must divide the bits of DRAM_ROW_SIZE_LIST");
  check_broken_rule("BANKS_PER_PIM_UNIT=8", "must divide ORF_REGISTERS_PER_PIM_ALU_LIST");
  check_broken_rule("BANKS_PER_PIM_UNIT=2 IRF_REGISTERS_PER_PIM_ALU=3", "must divide IRF_REGISTERS_PER_PIM_ALU_LIST");
  check_broken_rule("ACCUMULATION_OPERAND_SIZE=4", "ACCUMULATION_OPERAND_SIZE_LIST must be at least");
  check_broken_rule("SPLIT_K_DEGREE=3", "1 or even");
  check_broken_rule("SPLIT_K_DEGREE=16", "must not exceed CHANNEL_PER_STACK_LIST");
  check_broken_rule("ACT_OPERAND_SIZE=12", "needs an entry for 12 bits");
  check_broken_rule("HOST_PEAK_MEM_COMPUTE=h/HBM:1:1/8:1:1", "needs an entry for MEM, the PIM memory");
  for (const std::string key : {"GEMM_MATRIX_INPUT_SRC", "GEMM_VECTOR_INPUT_SRC", "GEMM_VECTOR_OUTPUT_DEST"})
    check_broken_rule(key + "=SRAM", "needs an entry for SRAM, the " + key);
  check_broken_rule("PIM_IRF_REGISTER_SIZE=8 ACT_OPERAND_SIZE=16", "must hold ACT_OPERAND_SIZE_LIST");
  check_broken_rule("BLOCK_SIZE=32 ACT_SCALE_FACTOR_OPERAND_SIZE=512", "must hold ACT_SCALE_FACTOR_OPERAND_SIZE_LIST");
  check_broken_rule("BLOCK_SIZE=32 SCALE_FACTOR_OPERAND_SIZE=32768", "must hold SCALE_FACTOR_OPERAND_SIZE_LIST");
  check_broken_rule("BLOCK_SIZE=32 ACT_SCALE_FACTOR_OPERAND_SIZE=12",
                    "a register of REGISTERS_REQUIRED_FOR_VECTOR_SCALE");
  check_broken_rule("BLOCK_SIZE=32 SCALE_FACTOR_OPERAND_SIZE=12", "a register of REGISTERS_REQUIRED_FOR_MATRIX_SCALE");
  check_broken_rule("BLOCK_SIZE=48", "BLOCK_SIZE_LIST must divide the weights in DRAM_ROW_SIZE_LIST");
  check_broken_rule("PIM_TILE_SHAPE_DEGREE=-1 PIM_EXECUTION_MODE=OPTIM", "needs padding (PIM_EXECUTION_MODE_LIST)");
  for (const std::string file : {"INPUT", "OUTPUT"})
    check_broken_rule("PIM_TILE_ORDER_DEGREE=-1 IGNORE_" + file + "_REGISTER_PRESSURE_FLAG=False", "an automatic");
}

TEST_CASE("a GEMV that breaks a rule is refused with the rule") {
  check_broken_rule("PIM_TILE_SHAPE_DEGREE=12", "must be a power of two");
  check_broken_rule("PIM_TILE_SHAPE_DEGREE=-1 MAC_UNIT_OUTPUT_SIZE=384", "must start from a power of two");
  check_broken_rule("PIM_TILE_SHAPE_DEGREE=512", "must divide the weights in MEMORY_INTERLEAVING");
  check_broken_rule("SIMD_WIDTH=192 DRAM_ROW_SIZE=1536", "must divide the lanes");
  check_broken_rule("PIM_EXECUTION_MODE=OPTIM", "must divide M", "1000,4096");
  check_broken_rule("PIM_EXECUTION_MODE=OPTIM", "equal shares", "16,3");
  check_broken_rule("SPLIT_K_DEGREE=2", "must divide K", "4096,1001");
  check_broken_rule("SPLIT_K_DEGREE=2 BLOCK_SIZE=32 PROCESS_SCALE_FACTORS_AT_HOST_FLAG=True", "number of blocks",
                    "4096,96");
  check_broken_rule("IGNORE_OUTPUT_REGISTER_PRESSURE_FLAG=False ORF_REGISTERS_PER_PIM_ALU=1", "share of ORF_REGISTERS");
  const std::string limited = "IGNORE_INPUT_REGISTER_PRESSURE_FLAG=False PIM_TILE_SHAPE_DEGREE=2 ";
  check_broken_rule(limited + "IRF_REGISTERS_PER_PIM_ALU=2", "share of IRF_REGISTERS");
  check_broken_rule(limited + "REGISTERS_REQUIRED_FOR_VECTOR_SCALAR_DATA=2/1",
                    "fit in REGISTERS_REQUIRED_FOR_VECTOR_SCALAR");
  check_broken_rule(limited + "BLOCK_SIZE=4", "fit in REGISTERS_REQUIRED_FOR_VECTOR_SCALE_FACTOR");
  check_broken_rule("STACK_COUNT=1", "overflow", "4000000000000,4000000000000");
  check_broken_rule("PIM_COMPUTE_RATE=1e-300", "overflow");
  check_broken_rule("DRAM_PARAMTERS=d/1/1/1e308/1/1/1", "overflow");
}

TEST_CASE("the rows before a bad one are kept, and the combination is named") {
  const GeniePimFolder folder({"SPLIT_K_DEGREE=1,3,2", "STACK_COUNT=2,1"}, "m,s,4096,4096,1,1/2");
  const auto stopped = folder.run();
  CHECK(stopped.status == 2);
  CHECK_CONTAINS(stopped.err, fmt::format("config.in:{}: SPLIT_K_DEGREE_LIST=3", folder.line_of("SPLIT_K_DEGREE")));
  CHECK_CONTAINS(stopped.err, "STACK_COUNT_LIST=2");
  CHECK_CONTAINS(stopped.err, "--skip_bad_rows");
  CHECK(folder.rows().size() == 3);

  const auto skipped = folder.run("--skip_bad_rows");
  CHECK(skipped.status == 0);
  CHECK_CONTAINS(skipped.err, "skipped 4 bad rows");
  CHECK(folder.rows().size() == 9);
}

TEST_CASE("a bad workload line is refused with its place and column") {
  const auto check = [](const std::string& mode, const std::string& line, const std::string& message) {
    const auto result = GeniePimFolder({}, line).run("--gemm_gen_mode " + mode);
    CHECK(result.status == 2);
    CHECK_CONTAINS(result.err, "work.in:2: " + message);
  };
  check("gemm", "m,s,0,8,1,1", "M: 0 must be at least 1");
  check("gemm", "m,s,8,8,1,1/x", "N: 'x' is not an integer");
  check("gemm", "m,s,8,8,1", "the line has 5 fields, but --gemm_gen_mode gemm takes 6");
  check("models", "m,100,400,3,1,1,5,2", "heads: it must divide H");
  check("models", "m,4000000000000000000,400,1,1,1,x,x", "overflow");
  CHECK(GeniePimFolder({}, "m,100,400,3,1,1,x,2").run("--gemm_gen_mode models").status == 0);
}

TEST_CASE("keys must each come once, and unknown ones are pointed out") {
  const GeniePimFolder folder;
  const auto stock = read_file(folder / "config.in");
  folder.write("config.in", stock + "STACK_COUNT_LIST=2\n");
  CHECK_CONTAINS(folder.run().err, "config.in:59: STACK_COUNT_LIST: it was already given at config.in:2");
  folder.write("config.in", stock.substr(0, stock.find("ASSUME_SINGLE")));
  CHECK_CONTAINS(folder.run().err, "config.in: it lacks ASSUME_SINGLE_INPUT_REGISTER_LIST");
  folder.write("config.in", stock + "STACK_COUNT=2\n");
  const auto result = folder.run();
  CHECK(result.status == 0);
  CHECK_CONTAINS(result.err, "config.in:59: ignoring the unknown key 'STACK_COUNT'; did you mean 'STACK_COUNT_LIST'");
}

TEST_CASE("bad arguments are refused") {
  const GeniePimFolder folder;
  CHECK_CONTAINS(folder.run("--output_file_format 0").err, "must be 1 or 2");
  CHECK_CONTAINS(folder.run("--gemm_gen_mode custom").err, "must be gemm or models");
  CHECK_CONTAINS(folder.run("--output_file work.in").err, "would be overwritten");
  CHECK_CONTAINS(folder.run("--output_file /dev/full").err, "cannot write");
  CHECK_CONTAINS(folder.run("-b cpu_blas").err, "not a PIM model");
  CHECK_CONTAINS(folder.ksweep("geniepim").err, "--config_input_file FILE is required");
}

TEST_CASE("in a run, a broken rule is unsupported and a bad value invalid") {
  const auto cases = modelled("--function sgemv --alu_rate 1,0 --split_k 3");
  CHECK(cases[0]["status"] == "unsupported");
  CHECK(cases[0]["reason"] == "--split_k must be 1 or even");
  CHECK(cases[1]["status"] == "invalid");
  CHECK_CONTAINS(cases[1]["reason"], "--alu_rate");
  CHECK_CONTAINS(modelled("--function sgemv --split_k 6 --correct_split_k false")[0]["reason"], "must divide --stacks");
  CHECK_CONTAINS(modelled("--function sgemv --tile_bytes 4194304 --tile_shape 1048576")[0]["reason"], "at most 65,536");
  CHECK_CONTAINS(modelled("--function pim_gemv --stacks 1000000 --matrices 2")[0]["reason"], "at most 1,048,576");
}

}  // namespace
}  // namespace ksweep::test

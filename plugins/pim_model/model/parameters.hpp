// Everything that describes a machine. The defaults are GeniePIM's stock machine.
#pragma once

#include <cstdint>
#include <string>

#include "pim_model/parameter.hpp"

namespace ksweep::pim {

// The registers that one input stream may use.
struct StreamRegisters {
  int64_t count = 0;
  bool in_input_file = false;
};

// The number formats. A BLAS function takes the widths from its types, and has no scale factors.
struct Formats {
  int64_t weight_bits = 0;
  int64_t vector_bits = 0;
  int64_t accumulator_bits = 0;
  int64_t block_size = 1;
  bool host_applies_scales = false;
  bool weights_have_scales = false;
  bool vector_has_scales = false;
  int64_t weight_scale_bits = 1;
  int64_t vector_scale_bits = 1;
  bool dense_scales = false;
  bool packed_scales = false;
  int64_t scale_commands = 0;
  int64_t scaling_register_factor = 1;
  StreamRegisters vector_scale_registers{1};
  StreamRegisters weight_scale_registers{1};

  // clang-format off
  template <class Visit>
  void each(Visit&& visit) {
    visit(weight_bits, {"weight_bits", "8", "1:", "bits", "[Number formats] a weight"});
    visit(vector_bits, {"vector_bits", "8", "1:", "bits", "an element of the vector"});
    visit(accumulator_bits, {"accumulator_bits", "32", "1:", "bits", "an element of the accumulator"});
    visit(block_size, {"block_size", "1", "1:", "elements", "what shares a scale factor; 1: no scale factors"});
    visit(host_applies_scales, {"scales_applied_by", "pim", "pim,host", "", "who multiplies by the scale factors"});
    visit(weights_have_scales, {"weights_have_scales", "true", "", "", "blocks of weights have scale factors"});
    visit(vector_has_scales, {"vector_has_scales", "true", "", "", "blocks of the vector have scale factors"});
    visit(weight_scale_bits, {"weight_scale_bits", "16", "1:", "bits", "a scale factor of the weights"});
    visit(vector_scale_bits, {"vector_scale_bits", "16", "1:", "bits", "a scale factor of the vector"});
    visit(dense_scales, {"dense_scales", "true", "", "", "scales in registers keep their width, not the accumulator's"});
    visit(packed_scales, {"packed_scales", "false", "", "", "weight scales lie next to their weights"});
    visit(scale_commands, {"scale_commands", "0", "0:", "commands", "extra work for each scaling step"});
    visit(scaling_register_factor, {"scaling_register_factor", "1", "1:", "", "multiplies the output registers when PIM scales"});
    visit(vector_scale_registers.count, {"vector_scale_registers", "1", "1:", "registers", "the most for the vector's scales"});
    visit(vector_scale_registers.in_input_file, {"vector_scale_file", "input", "output,input", "", "the register file for the vector's scales"});
    visit(weight_scale_registers.count, {"weight_scale_registers", "1", "1:", "registers", "set aside for the weights' scales"});
    visit(weight_scale_registers.in_input_file, {"weight_scale_file", "input", "output,input", "", "the register file for the weights' scales"});
  }
  // clang-format on
};

struct Parameters : Formats {
  int64_t stacks = 0;
  int64_t channels_per_stack = 0;
  int64_t banks_per_channel = 0;
  int64_t row_bytes = 0;
  int64_t word_bits = 0;
  int64_t tile_bytes = 0;
  double precharge_ns = 0;
  double activate_ns = 0;
  double column_ns = 0;
  double least_open_ns = 0;
  double read_to_write_ns = 0;
  double write_to_read_ns = 0;
  double host_turnaround_ns = 0;
  bool free_turnaround = false;
  bool free_row_opens = false;

  int64_t banks_per_unit = 0;
  int64_t alus_per_unit = 0;
  double alu_rate = 0;
  int64_t mac_output_bits = 0;
  bool free_lane_sums = false;
  bool shifts_any_distance = false;
  int64_t output_registers = 0;
  int64_t output_register_bits = 0;
  int64_t input_registers = 0;
  int64_t input_register_bits = 0;
  StreamRegisters vector_registers;
  bool unlimited_output_registers = false;
  bool unlimited_input_registers = false;
  bool streams_vector = false;
  bool packs_results = false;
  int64_t store_bits = 0;
  int64_t upcast_commands = 0;
  int64_t activation_commands = 0;
  int64_t load_commands = 0;
  int64_t spill_commands = 0;
  int64_t compact_commands = 0;

  std::string host_memories;
  std::string host_compute;
  std::string weight_memory;
  std::string vector_memory;
  std::string result_memory;
  bool host_skips_vector_read = false;
  bool host_skips_result_write = false;
  bool pim_skips_vector_read = false;
  bool pim_skips_result_read = false;

  bool pads_rows = false;
  int64_t tile_shape = 0;
  int64_t tile_order = 0;
  int64_t split_k = 0;
  bool correct_split_k = false;
  bool spread_matrices = false;

  double mac_pj = 0;
  double row_open_pj = 0;
  double register_write_pj = 0;
  double store_pj = 0;
  double other_command_pj = 0;
  double host_byte_pj = 0;
  double host_operation_pj = 0;

  // All but the formats.
  // clang-format off
  template <class Visit>
  void each(Visit&& visit) {
    visit(stacks, {"stacks", "1", "1:", "", "[The memory] memory stacks"});
    visit(channels_per_stack, {"channels_per_stack", "8", "1:", "", "channels in a stack", "8,2"});
    visit(banks_per_channel, {"banks_per_channel", "16", "1:", "", "banks in a channel", "16,3"});
    visit(row_bytes, {"row_bytes", "2048", "1:", "bytes", "a DRAM row"});
    visit(word_bits, {"word_bits", "256", "1:", "bits", "a DRAM word, and the width of an ALU"});
    visit(tile_bytes, {"tile_bytes", "256", "1:", "bytes", "what one bank stores before addresses move to the next"});
    visit(precharge_ns, {"precharge_ns", "21", "0:", "ns", "tRP"});
    visit(activate_ns, {"activate_ns", "18", "0:", "ns", "tRCD, from activation to read"});
    visit(column_ns, {"column_ns", "4.266667", "0:", "ns", "tCCD, from column to column (long)"});
    visit(least_open_ns, {"least_open_ns", "42", "0:", "ns", "tRAS, the least time for which a row is open"});
    visit(read_to_write_ns, {"read_to_write_ns", "18.13333333", "0:", "ns", "tRTW"});
    visit(write_to_read_ns, {"write_to_read_ns", "12", "0:", "ns", "tWTR"});
    visit(host_turnaround_ns, {"host_turnaround_ns", "0", "0:", "ns", "what the host adds to each bus turnaround"});
    visit(free_turnaround, {"free_turnaround", "false", "", "", "vector writes cost no bus turnaround"});
    visit(free_row_opens, {"free_row_opens", "false", "", "", "opening weight and scale rows takes no time"});

    visit(banks_per_unit, {"banks_per_unit", "1", "1:", "", "[The PIM units] banks that take turns on one PIM unit"});
    visit(alus_per_unit, {"alus_per_unit", "1", "1:", "", "ALUs in a PIM unit", "1,3"});
    visit(alu_rate, {"alu_rate", "1", "", "", "relative speed of an ALU; higher is faster"});
    visit(mac_output_bits, {"mac_output_bits", "512", "0:", "bits", "the result of a MAC; 0: an accumulator for each lane"});
    visit(free_lane_sums, {"free_lane_sums", "true", "", "", "summing across lanes takes no time"});
    visit(shifts_any_distance, {"lane_shift", "one", "one,any", "", "how many lanes one shift moves"});
    visit(output_registers, {"output_registers", "4", "1:", "registers", "an ALU's output register file"});
    visit(output_register_bits, {"output_register_bits", "512", "1:", "bits", "an output register"});
    visit(input_registers, {"input_registers", "8", "1:", "registers", "an ALU's input register file"});
    visit(input_register_bits, {"input_register_bits", "256", "1:", "bits", "an input register"});
    visit(vector_registers.count, {"vector_registers", "8", "1:", "registers", "what one burst of the vector fills", "8,1,3"});
    visit(vector_registers.in_input_file, {"vector_file", "input", "output,input", "", "the register file for the vector"});
    visit(unlimited_output_registers, {"unlimited_output_registers", "true", "", "", "results need not fit their file"});
    visit(unlimited_input_registers, {"unlimited_input_registers", "true", "", "", "inputs need not fit their files"});
    visit(streams_vector, {"streams_vector", "false", "", "", "a tile's vector elements need not be resident together"});
    visit(packs_results, {"packs_results", "true", "", "", "short results fill a register before they are stored"});
    visit(store_bits, {"store_bits", "256", "0:", "bits", "what one write command stores; 0: a whole register"});
    visit(upcast_commands, {"upcast_commands", "0", "0:", "commands", "to widen one word of weights"});
    visit(activation_commands, {"activation_commands", "0", "0:", "commands", "an activation function, for each register"});
    visit(load_commands, {"load_commands", "1", "0:", "commands", "to reload the accumulator"});
    visit(spill_commands, {"spill_commands", "0", "0:", "commands", "to save or clear the accumulator"});
    visit(compact_commands, {"compact_commands", "0", "0:", "commands", "to compact a part-filled register"});

    visit(host_memories, {"host_memories", "MEM:120:1", "", "GB/s", "[The host] NAME:PEAK:UTILISATION, joined by &; MEM is the PIM memory"});
    visit(host_compute, {"host_compute", "4:66.352:1&6:44.235:1&8:33.176:1&16:16.588:1&32:8.294:1", "", "TOPS", "BITS:PEAK:EFFICIENCY, joined by &"});
    visit(weight_memory, {"weight_memory", "MEM", "", "", "the host memory that holds the weights"});
    visit(vector_memory, {"vector_memory", "MEM", "", "", "the host memory that holds the vector"});
    visit(result_memory, {"result_memory", "MEM", "", "", "the host memory that receives the result"});
    visit(host_skips_vector_read, {"host_skips_vector_read", "true", "", "", "the host's time omits reading the vector"});
    visit(host_skips_result_write, {"host_skips_result_write", "true", "", "", "the host's time omits writing the result"});
    visit(pim_skips_vector_read, {"pim_skips_vector_read", "false", "", "", "the host does not read the vector for PIM"});
    visit(pim_skips_result_read, {"pim_skips_result_read", "false", "", "", "the host does not read PIM's result"});

    visit(pads_rows, {"pads_rows", "true", "", "", "[Placement] the matrix gets rows of zeros until it fills all banks"});
    visit(tile_shape, {"tile_shape", "16", "-1:", "rows", "the height of a tile; 0: a row for each lane; -1: automatic", "16,-1,0,1,2,64"});
    visit(tile_order, {"tile_order", "4", "-1:", "row blocks", "what shares one load of the vector; 0: all; -1: the most that fit", "4,0,1,2,3"});
    visit(split_k, {"split_k", "1", "1:", "", "slices of K, each on channels of its own", "1,2"});
    visit(correct_split_k, {"correct_split_k", "true", "", "", "each slice pads the rows to its own banks; false in GeniePIM"});
    visit(spread_matrices, {"spread_matrices", "true", "", "", "independent matrices may share the channels out; false in GeniePIM"});

    visit(mac_pj, {"mac_pj", "0", "0:", "pJ", "[Energy] one MAC command in one bank, with its read"});
    visit(row_open_pj, {"row_open_pj", "0", "0:", "pJ", "opening and closing one row of one bank"});
    visit(register_write_pj, {"register_write_pj", "0", "0:", "pJ", "one register write by the host, in one channel"});
    visit(store_pj, {"store_pj", "0", "0:", "pJ", "one command that stores results, in one bank"});
    visit(other_command_pj, {"other_command_pj", "0", "0:", "pJ", "any other PIM command in one bank"});
    visit(host_byte_pj, {"host_byte_pj", "0", "0:", "pJ", "one byte that the host reads or writes"});
    visit(host_operation_pj, {"host_operation_pj", "0", "0:", "pJ", "one addition or multiplication on the host"});
  }
  // clang-format on

  Formats& formats() { return *this; }
};

}  // namespace ksweep::pim

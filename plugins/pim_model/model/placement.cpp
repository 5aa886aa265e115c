#include "pim_model/model/placement.hpp"

#include <algorithm>

namespace ksweep::pim {
namespace {

// What the input streams take of one register file.
struct FileUse {
  int64_t streams = 0;
  int64_t registers = 0;

  int64_t reserved() const { return std::max(streams, registers); }
};

FileUse use_of_file(const Machine& machine, const Placement& placement, bool input_file) {
  FileUse use;
  const auto add = [&](bool is_active, const StreamRegisters& stream, int64_t registers) {
    if (is_active && stream.in_input_file == input_file) use = {use.streams + 1, sum(use.registers, registers)};
  };
  add(true, machine.vector_registers, placement.vector_registers);
  add(machine.pim_scales_vector, machine.vector_scale_registers, placement.vector_scale_registers);
  add(machine.pim_scales_weights, machine.weight_scale_registers, placement.weight_scale_registers);
  return use;
}

// std::has_single_bit would be a call into libgcc.
bool is_power_of_two(int64_t number) { return number > 0 && (number & (number - 1)) == 0; }

int64_t result_registers(const Machine& machine, int64_t tile_rows) {
  const int64_t sums = machine.free_lane_sums ? tile_rows : machine.lanes;
  return divide_up(product(sums, machine.accumulator_bits), machine.output_register_bits);
}

int64_t working_registers(const Machine& machine, int64_t finished_registers) {
  return product(finished_registers, machine.scales_in_pim ? machine.scaling_register_factor : 1);
}

// The tallest tile that needs no padding, and whose results fit.
int64_t automatic_tile_rows(const Machine& machine, const Gemv& gemv, int64_t banks) {
  int64_t rows =
      machine.mac_output_bits > 0 ? divide_up(machine.mac_output_bits, machine.accumulator_bits) : machine.tile_weights;
  require(is_power_of_two(rows),
          "an automatic --tile_shape must start from a power of two: the accumulators in --mac_output_bits, or else "
          "the weights in --tile_bytes");
  while (rows > 1 && !divides(product(rows, banks), product(machine.split_k, gemv.rows))) rows /= 2;
  if (machine.unlimited_output_registers) return rows;
  const int64_t room = machine.output_registers / machine.banks_per_unit -
                       (machine.unlimited_input_registers ? 0 : use_of_file(machine, {}, false).streams);
  while (rows > 1 && working_registers(machine, result_registers(machine, rows)) > room) rows /= 2;
  return rows;
}

void cut_tiles(const Machine& machine, const Gemv& gemv, int64_t banks, Placement& placement) {
  const int64_t rows = machine.tile_shape > 0    ? machine.tile_shape
                       : machine.tile_shape == 0 ? machine.lanes
                                                 : automatic_tile_rows(machine, gemv, banks);
  require(is_power_of_two(rows), "the rows of a tile (--tile_shape) must be a power of two");
  require(divides(rows, machine.tile_weights),
          "the rows of a tile (--tile_shape) must divide the weights in --tile_bytes");
  require(divides(rows, machine.lanes) || divides(machine.lanes, rows),
          "the rows of a tile (--tile_shape) must divide the lanes of --word_bits, or be a multiple of them");
  placement.tile_rows = rows;
  placement.tile_columns = machine.tile_weights / rows;
  placement.result_registers = result_registers(machine, rows);
  const double lanes = real(machine.lanes);
  placement.results_per_mac = lanes / real(rows);
  if (machine.mac_output_bits > 0)
    placement.results_per_mac *= real(machine.mac_output_bits) / (lanes * real(machine.accumulator_bits));
}

void share_out(const Machine& machine, const Gemv& gemv, int64_t banks, Placement& placement) {
  const int64_t layer = product(placement.tile_rows, banks);  // one row block in every bank
  const int64_t stacked_rows = product(machine.split_k, gemv.rows);
  placement.row_blocks = divide_up(stacked_rows, layer);
  placement.padded_rows = gemv.rows;
  if (machine.pads_rows) {
    const int64_t padding = product(layer, placement.row_blocks) - stacked_rows;
    placement.padded_rows += machine.correct_split_k ? padding / machine.split_k : padding;
  }
  if (!machine.correct_split_k && machine.split_k > 1) placement.row_blocks = divide_up(placement.padded_rows, layer);

  const int64_t weights = product(placement.padded_rows, gemv.columns);
  require(divides(placement.tile_rows, placement.padded_rows),
          "the rows of a tile (--tile_shape) must divide M after any padding (--pads_rows)");
  require(divides(machine.split_k, gemv.columns), "--split_k must divide K");
  require(divides(banks, weights), "the banks must get equal shares of the weights after any padding (--pads_rows)");
  require(!machine.scales_on_host || divides(machine.split_k, divide_up(gemv.columns, machine.block_size)),
          "--split_k must divide the number of blocks (--block_size) in K when the host applies the scales");
  placement.bank_weights = weights / banks;
}

void count_input_registers(const Machine& machine, Placement& placement) {
  if (!machine.streams_vector)
    placement.vector_registers = divide_up(placement.tile_columns, machine.vector_elements_per_register);
  if (machine.pim_scales_vector) {
    const int64_t scales = machine.register_bits(machine.vector_scale_registers) / machine.vector_scale_bits;
    placement.vector_scale_registers = divide_up(placement.tile_columns, product(machine.block_size, scales));
  }
  if (machine.pim_scales_weights) placement.weight_scale_registers = machine.weight_scale_registers.count;
}

void allocate_registers(const Machine& machine, Placement& placement) {
  count_input_registers(machine, placement);
  const FileUse output_file = use_of_file(machine, placement, false);
  const FileUse input_file = use_of_file(machine, placement, true);
  const int64_t per_block = working_registers(machine, placement.result_registers);
  const int64_t room = machine.output_registers / machine.banks_per_unit -
                       (machine.unlimited_input_registers ? 0 : output_file.reserved());
  const int64_t wanted = machine.tile_order > 0    ? machine.tile_order
                         : machine.tile_order == 0 ? placement.row_blocks
                                                   : std::max<int64_t>(1, room / per_block);
  placement.group_size = std::min(wanted, placement.row_blocks);
  placement.accumulator_registers = product(placement.group_size, per_block);
  placement.output_file_registers = sum(placement.accumulator_registers, output_file.registers);
  placement.input_file_registers = input_file.registers;

  require((machine.unlimited_output_registers ? 0 : placement.accumulator_registers) <= room,
          "the registers for --tile_shape and --tile_order must fit in a bank's share of --output_registers");
  if (machine.unlimited_input_registers) return;
  require(input_file.reserved() <= machine.input_registers / machine.banks_per_unit,
          "the inputs of a tile (--tile_shape) must fit in a bank's share of --input_registers");
  require(placement.vector_registers <= machine.vector_registers.count,
          "the vector elements of a tile (--tile_shape) must fit in --vector_registers");
  require(placement.vector_scale_registers <= machine.vector_scale_registers.count,
          "the vector scales of a tile (--tile_shape) must fit in --vector_scale_registers");
}

}  // namespace

Placement place(const Machine& machine, const Gemv& gemv, int64_t banks) {
  Placement placement;
  cut_tiles(machine, gemv, banks, placement);
  share_out(machine, gemv, banks, placement);
  allocate_registers(machine, placement);
  return placement;
}

}  // namespace ksweep::pim

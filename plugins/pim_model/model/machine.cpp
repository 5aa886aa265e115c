#include "pim_model/model/machine.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ksweep::pim {

[[gnu::flatten]] void Machine::derive() {
  each(RealChecker());
  memories_.read("host_memories", host_memories, HostTable::Labels::names);
  compute_.read("host_compute", host_compute, HostTable::Labels::widths);

  derive_geometry();
  derive_scaling();
  derive_host();
  require(split_k == 1 || divides(2, split_k), "--split_k must be 1 or even");
  require(split_k <= channels_per_stack, "--split_k must not exceed --channels_per_stack");
  if (correct_split_k) require_equal_slices();
  require(tile_shape >= 0 || pads_rows, "an automatic --tile_shape needs padding (--pads_rows)");
  require(tile_order >= 0 || (!unlimited_input_registers && !unlimited_output_registers),
          "an automatic --tile_order needs --unlimited_input_registers and --unlimited_output_registers to be false");
  has_energy_costs = std::max({mac_pj, row_open_pj, register_write_pj, store_pj, other_command_pj, host_byte_pj,
                               host_operation_pj}) > 0;
}

void Machine::derive_geometry() {
  const int64_t row_bits = product(row_bytes, 8);
  const int64_t tile_bits = product(tile_bytes, 8);
  const int64_t compute_bits = std::max(weight_bits, vector_bits);
  require(divides(weight_bits, word_bits), "--weight_bits must divide --word_bits");
  require(divides(weight_bits, row_bits), "--weight_bits must divide the bits of --row_bytes");
  require(divides(weight_bits, tile_bits), "--weight_bits must divide the bits of --tile_bytes");
  require(divides(weight_bits, output_register_bits), "--weight_bits must divide --output_register_bits");
  require(divides(weight_bits, input_register_bits), "--weight_bits must divide --input_register_bits");
  require(divides(word_bits, row_bits), "--word_bits must divide the bits of --row_bytes");
  require(divides(banks_per_unit, output_registers), "--banks_per_unit must divide --output_registers");
  require(divides(banks_per_unit, input_registers), "--banks_per_unit must divide --input_registers");
  require(accumulator_bits >= compute_bits, "--accumulator_bits must be at least --weight_bits and --vector_bits");
  require(register_bits(vector_registers) >= vector_bits, "a register of --vector_file must hold --vector_bits");

  channels = product(stacks, channels_per_stack);
  banks = product(channels, banks_per_channel);
  lanes = word_bits / weight_bits;
  tile_weights = tile_bits / weight_bits;
  row_weights = row_bits / weight_bits;
  command_ns = real(banks_per_unit) * column_ns;
  vector_elements_per_register = register_bits(vector_registers) / vector_bits;
  // Spare ALUs first make up for a slow rate, then serve further vectors. Keep the parentheses: they affect the
  // ceilings.
  const double slowness = real(compute_bits) / (real(weight_bits) * alu_rate);
  slots_per_mac = round_up(slowness / real(alus_per_unit));
  most_vectors_per_pass = round_up(real(alus_per_unit) / slowness);
}

void Machine::derive_scaling() {
  scales_in_pim = block_size > 1 && !host_applies_scales;
  scales_on_host = block_size > 1 && host_applies_scales;
  pim_scales_weights = scales_in_pim && weights_have_scales;
  pim_scales_vector = scales_in_pim && vector_has_scales;
  multiplications_per_block = (weights_have_scales ? 1 : 0) + (vector_has_scales ? 1 : 0);

  vector_scales_per_register = 0;
  if (pim_scales_vector) {
    const int64_t room = register_bits(vector_scale_registers);
    const int64_t held_bits = dense_scales ? vector_scale_bits : accumulator_bits;
    require(room >= vector_scale_bits, "a register of --vector_scale_file must hold --vector_scale_bits");
    require(divides(held_bits, room),
            "--vector_scale_bits (--accumulator_bits without --dense_scales) must divide a register of "
            "--vector_scale_file");
    vector_scales_per_register = room / held_bits;
  }

  weight_scales_per_fetch = 0;
  if (!pim_scales_weights) return;
  require(row_bytes * 8 >= weight_scale_bits, "--row_bytes must hold --weight_scale_bits");
  if (packed_scales) return;
  const int64_t room = register_bits(weight_scale_registers);
  const int64_t held_bits = dense_scales ? weight_scale_bits : accumulator_bits;
  require(divides(held_bits, room),
          "--weight_scale_bits (--accumulator_bits without --dense_scales) must divide a register of "
          "--weight_scale_file");
  require(divides(block_size, row_weights),
          "without --packed_scales, --block_size must divide the weights in --row_bytes");
  weight_scales_per_fetch = product(weight_scale_registers.count, room / held_bits);
}

void Machine::derive_host() {
  const int64_t compute_bits = std::max(weight_bits, vector_bits);
  const auto arithmetic = compute_.find(std::to_string(compute_bits));
  if (!arithmetic) {
    refuse(fmt::format("--host_compute needs an entry for {} bits, the wider of --weight_bits and --vector_bits",
                       compute_bits));
  }
  host_operations_per_ns = 1000 * arithmetic->peak * arithmetic->fraction;

  const auto memory = [&](const std::string& name, const char* purpose) {
    const auto rate = memories_.find(name);
    if (!rate) refuse(fmt::format("--host_memories needs an entry for {}, {}", name, purpose));
    return *rate;
  };
  main_memory = memory("MEM", "the PIM memory");
  weight_bytes_per_ns = memory(weight_memory, "the --weight_memory").sustained();
  vector_bytes_per_ns = memory(vector_memory, "the --vector_memory").sustained();
  result_bytes_per_ns = memory(result_memory, "the --result_memory").sustained();
}

}  // namespace ksweep::pim

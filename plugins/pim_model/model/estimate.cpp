#include "pim_model/model/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "pim_model/model/pass.hpp"

namespace ksweep::pim {
namespace {

double vector_bytes(const Machine& machine, int64_t elements) {
  const bool has_scales = machine.block_size > 1 && machine.vector_has_scales;
  const double scales = has_scales ? real(divide_up(elements, machine.block_size)) : 0;
  return (real(elements) * real(machine.vector_bits) + scales * real(machine.vector_scale_bits)) / 8;
}

int64_t padded_columns(const Machine& machine, const Gemv& gemv) {
  return product(machine.block_size, divide_up(gemv.columns, machine.block_size));
}

// A roofline: the host is bound by its arithmetic or by its memories.
void add_host_alone(const Machine& machine, const Gemv& gemv, Estimate& estimate) {
  const double weights = real(gemv.rows) * real(estimate.padded_columns);
  const double blocks = machine.block_size > 1 ? weights / real(machine.block_size) : 0;
  const double operations = (2 * weights + real(machine.multiplications_per_block) * blocks) * real(gemv.vectors);
  const double scale_bits = machine.weights_have_scales ? blocks * real(machine.weight_scale_bits) : 0;
  const double weight_bytes = (weights * real(machine.weight_bits) + scale_bits) / 8;
  const double input_bytes =
      machine.host_skips_vector_read ? 0 : vector_bytes(machine, product(estimate.padded_columns, gemv.vectors));
  const double result_bytes =
      machine.host_skips_result_write ? 0 : vector_bytes(machine, product(gemv.rows, gemv.vectors));
  const double memory_ns = weight_bytes / machine.weight_bytes_per_ns + input_bytes / machine.vector_bytes_per_ns +
                           result_bytes / machine.result_bytes_per_ns;
  estimate.costs.host_ns = real(gemv.matrices) * std::max(operations / machine.host_operations_per_ns, memory_ns);
  estimate.costs.host_pj = real(gemv.matrices) * (operations * machine.host_operation_pj +
                                                  (weight_bytes + input_bytes + result_bytes) * machine.host_byte_pj);
}

void add_memory_work(const Machine& machine, const Gemv& gemv, int64_t passes, Estimate& estimate) {
  const Pass pass = cost_of_pass(machine, estimate.placement, gemv.columns, estimate.vectors_per_pass);
  const double repeats = real(passes) * real(divide_up(gemv.matrices, estimate.concurrent_matrices));
  add_times(estimate.costs.memory, pass.times, repeats);
  add_times(estimate.costs.commands, pass.commands, repeats);
  if (!machine.has_energy_costs) return;

  const double bank_pj = pass.commands.macs * machine.mac_pj + pass.rows_opened * machine.row_open_pj +
                         pass.store_commands * machine.store_pj + pass.other_commands * machine.other_command_pj;
  const double channel_pj = real(machine.banks_per_channel) * bank_pj +
                            (pass.commands.vector_writes + pass.scale_writes) * machine.register_write_pj;
  const double channels = real(machine.channels) / real(estimate.concurrent_matrices);
  estimate.costs.pim_pj += real(passes) * real(gemv.matrices) * channels * channel_pj;
}

void add_host_work(const Machine& machine, const Gemv& gemv, int64_t passes, Estimate& estimate) {
  const double bandwidth = machine.main_memory.sustained();
  const double matrices = real(gemv.matrices);
  const double one_result_ns = real(estimate.placement.padded_rows) * (real(machine.accumulator_bits) / 8) / bandwidth;
  const double all_results_ns = matrices * real(estimate.vectors_per_pass) * real(passes) * one_result_ns;
  Costs& costs = estimate.costs;
  if (!machine.pim_skips_vector_read) {
    costs.transfers.vector_read =
        matrices * vector_bytes(machine, product(estimate.padded_columns, gemv.vectors)) / machine.vector_bytes_per_ns;
  }
  if (!machine.pim_skips_result_read) costs.transfers.result_read = matrices * real(gemv.vectors) * one_result_ns;
  if (machine.split_k > 1)
    costs.finishing.split_read = real(machine.split_k - (machine.pim_skips_result_read ? 0 : 1)) * all_results_ns;
  if (machine.scales_on_host) {
    costs.finishing.block_read = real(estimate.padded_columns / machine.block_size - machine.split_k) * all_results_ns;
    if (machine.weights_have_scales) {
      const int64_t scales = divide_up(estimate.placement.padded_rows * gemv.columns, machine.block_size);
      costs.finishing.scale_read = matrices * real(scales) * (real(machine.weight_scale_bits) / 8) / bandwidth;
    }
  }
  const double bytes = (total_of(costs.finishing) + costs.transfers.result_read) * bandwidth +
                       costs.transfers.vector_read * machine.vector_bytes_per_ns;
  costs.pim_pj += bytes * machine.host_byte_pj;
}

[[gnu::flatten]] Estimate estimate_spread(const Machine& machine, const Gemv& gemv, int64_t concurrent_matrices) {
  Estimate estimate{.placement = place(machine, gemv, machine.banks / concurrent_matrices),
                    .padded_columns = padded_columns(machine, gemv),
                    .concurrent_matrices = concurrent_matrices};
  const int64_t passes = divide_up(gemv.vectors, machine.most_vectors_per_pass);
  estimate.vectors_per_pass = divide_up(gemv.vectors, passes);
  add_host_alone(machine, gemv, estimate);
  add_memory_work(machine, gemv, passes, estimate);
  add_host_work(machine, gemv, passes, estimate);
  require(std::isfinite(estimate.costs.host_ns + estimate.costs.pim_ns()), "overflow: a time is not a finite number");
  return estimate;
}

}  // namespace

Costs host_costs(const Machine& machine, const Gemv& gemv) {
  Estimate estimate;
  estimate.padded_columns = padded_columns(machine, gemv);
  add_host_alone(machine, gemv, estimate);
  return estimate.costs;
}

// Each matrix has its own vector, and a write to the registers reaches a whole channel. So matrices can run side by
// side only on equal sets of channels; the fastest number of sets is taken.
Estimate estimate_gemv(const Machine& machine, const Gemv& gemv) {
  if (!machine.spread_matrices || gemv.matrices == 1) return estimate_spread(machine, gemv, 1);
  constexpr int64_t most_channels = 1 << 20;
  require(machine.channels <= most_channels, "--spread_matrices handles at most 1,048,576 channels");
  std::optional<Estimate> fastest;
  for (int64_t sets = 1; sets <= machine.channels / machine.split_k; ++sets) {
    if (!divides(sets * machine.split_k, machine.channels)) continue;
    try {
      const Estimate estimate = estimate_spread(machine, gemv, sets);
      if (!fastest || estimate.costs.pim_ns() < fastest->costs.pim_ns()) fastest = estimate;
    } catch (const plugin::Error&) {
      // Another number of sets may fit.
    }
    if (sets >= gemv.matrices) break;
  }
  return fastest ? *fastest : estimate_spread(machine, gemv, 1);
}

}  // namespace ksweep::pim

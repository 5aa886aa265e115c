#include "pim_model/model/pass.hpp"

#include <algorithm>
#include <cmath>

namespace ksweep::pim {
namespace {

class PassModel {
 public:
  PassModel(const Machine& machine, const Placement& placement, int64_t columns, int64_t vectors)
      : machine_(machine),
        placement_(placement),
        columns_(columns),
        vectors_(real(vectors)),
        results_per_register_(round_up(placement.results_per_mac)),
        scale_blocks_(machine.scales_in_pim ? divide_up(placement.bank_weights, machine.block_size) : 0) {}

  Pass cost() {
    read_weights();
    open_rows();
    send_vector();
    store_results();
    if (machine_.scales_in_pim) apply_scales();
    if (!machine_.free_lane_sums) sum_lanes();
    return pass_;
  }

 private:
  // Counts commands that only move or combine registers, and gives their time.
  double issue(double commands) {
    pass_.other_commands += commands;
    return commands * machine_.command_ns;
  }

  void read_weights() {
    const double words = real(placement_.bank_weights) / real(machine_.lanes);
    pass_.commands.macs = words;
    pass_.times.mac = words * real(machine_.slots_per_mac) * machine_.command_ns;
    if (machine_.weight_bits < machine_.vector_bits) pass_.times.upcast = issue(real(machine_.upcast_commands) * words);
  }

  void open_rows() {
    const double reopen_ns = machine_.precharge_ns + machine_.activate_ns;
    double weight_rows = real(divide_up(placement_.bank_weights, machine_.row_weights));
    double scale_rows = 0;
    double scale_row_ns = reopen_ns;
    if (const int64_t fetched = machine_.weight_scales_per_fetch; fetched > 0) {
      // Each fetch of scales closes the row of weights.
      weight_rows *= real(divide_up(machine_.row_weights, product(machine_.block_size, fetched)));
      scale_rows = real(divide_up(scale_blocks_, fetched));
      scale_row_ns = row_visit_ns(real(machine_.weight_scale_registers.count));
    } else if (machine_.pim_scales_weights) {
      scale_rows = real(divide_up(scale_blocks_, machine_.row_bytes * 8 / machine_.weight_scale_bits));
    }
    pass_.commands.weight_rows = weight_rows;
    pass_.rows_opened += weight_rows + scale_rows;
    if (machine_.free_row_opens) return;
    pass_.times.row_open = weight_rows * reopen_ns;
    pass_.times.scale_row_open = scale_rows * scale_row_ns;
  }

  double row_visit_ns(double commands) const {
    return machine_.precharge_ns +
           std::max(machine_.least_open_ns, machine_.activate_ns + commands * machine_.command_ns);
  }

  // Once for each group, in bursts. After each burst, every row block that is not alone in its group is swapped in.
  void send_vector() {
    const int64_t slice = columns_ / machine_.split_k;
    const int64_t writes = divide_up(slice, machine_.vector_elements_per_register);
    const double bursts = real(divide_up(writes, machine_.vector_registers.count));
    const double loads = vectors_ * real(divide_up(placement_.row_blocks, placement_.group_size));
    pass_.commands.vector_writes = loads * real(writes);
    pass_.commands.bursts = loads * bursts;
    if (machine_.pim_scales_vector) {
      pass_.scale_writes =
          loads * real(divide_up(slice, product(machine_.block_size, machine_.vector_scales_per_register)));
    }
    const double turnaround_ns =
        machine_.free_turnaround ? 0
                                 : machine_.read_to_write_ns + machine_.write_to_read_ns + machine_.host_turnaround_ns;
    pass_.times.vector_write = (pass_.commands.vector_writes + pass_.scale_writes) * machine_.column_ns +
                               pass_.commands.bursts * turnaround_ns;

    if (placement_.group_size == 1) return;
    const int64_t alone = placement_.row_blocks % placement_.group_size == 1 ? 1 : 0;
    pass_.commands.swaps = bursts * real(placement_.row_blocks - alone);
    pass_.times.swap = issue(pass_.commands.swaps * (real(machine_.load_commands) + real(machine_.spill_commands)));
  }

  void store_results() {
    const int64_t results =
        machine_.packs_results ? divide_up(placement_.row_blocks, results_per_register_) : placement_.row_blocks;
    if (machine_.split_k == 1) {
      pass_.times.activation =
          issue(real(machine_.activation_commands) * real(results) * real(placement_.result_registers));
    }

    const int64_t groups = divide_up(results, placement_.group_size);
    const int64_t group_registers = product(placement_.group_size, placement_.result_registers);
    const bool compacts = !machine_.packs_results && placement_.results_per_mac > 1;
    const double writes =
        machine_.store_bits > 0 ? real(divide_up(machine_.output_register_bits, machine_.store_bits)) : 1;
    const double extras = real(machine_.spill_commands) + (compacts ? real(machine_.compact_commands) : 0);
    const auto visit_ns = [&](int64_t stored_groups) {
      return machine_.read_to_write_ns + machine_.write_to_read_ns +
             row_visit_ns(real(stored_groups) * real(group_registers) * (writes + extras) * vectors_);
    };
    double visits = real(groups);
    double repeats = 1;
    if (machine_.scales_on_host) {
      // The sum of every block is stored, as many groups at a time as the registers hold.
      const int64_t together = divide_up(machine_.output_registers, product(machine_.banks_per_unit, group_registers));
      const int64_t rest = groups % together;
      visits = real(divide_up(groups, together));
      repeats = real(divide_up(columns_, machine_.block_size) / machine_.split_k);
      pass_.times.store = real(groups / together) * visit_ns(together) + (rest > 0 ? visit_ns(rest) : 0);
      pass_.times.block_store = (repeats - 1) * pass_.times.store;
    } else {
      pass_.times.store = visits * visit_ns(1);
    }
    const double registers = repeats * real(groups) * real(group_registers) * vectors_;
    pass_.commands.store_visits = repeats * visits;
    pass_.rows_opened += repeats * visits;
    pass_.store_commands = registers * writes;
    pass_.other_commands += registers * extras;
  }

  // Scale factors that are not packed with the weights get one multiplication for free as they are loaded.
  void apply_scales() {
    const int64_t multiplications = machine_.multiplications_per_block - (machine_.packed_scales ? 0 : 1);
    const int64_t commands =
        product(sum(machine_.scale_commands, product(multiplications, placement_.result_registers)),
                divide_up(scale_blocks_, placement_.tile_rows));
    pass_.times.scaling = issue(real(machine_.packs_results ? divide_up(commands, results_per_register_) : commands));
  }

  void sum_lanes() {
    const int64_t sums = divide_up(machine_.output_register_bits, machine_.accumulator_bits);
    double sums_per_row = real(sums) / real(placement_.tile_rows);
    if (machine_.mac_output_bits > 0)
      sums_per_row *= real(machine_.mac_output_bits) / (real(sums) * real(machine_.accumulator_bits));
    const double halvings = std::log2(real(round_up(sums_per_row)));
    const int64_t registers = placement_.result_registers;
    const double shifts =
        machine_.shifts_any_distance ? halvings : real(std::max<int64_t>(sums - placement_.tile_rows, 0));
    const double additions = real(registers - divide_up(registers, results_per_register_)) + real(registers) * halvings;
    pass_.times.lane_shift = issue(shifts * real(registers) * real(placement_.row_blocks));
    pass_.times.lane_add = issue(additions * real(placement_.row_blocks));
  }

  const Machine& machine_;
  const Placement& placement_;
  int64_t columns_;
  double vectors_;
  int64_t results_per_register_;
  int64_t scale_blocks_;
  Pass pass_;
};

}  // namespace

Pass cost_of_pass(const Machine& machine, const Placement& placement, int64_t columns, int64_t vectors) {
  return PassModel(machine, placement, columns, vectors).cost();
}

}  // namespace ksweep::pim

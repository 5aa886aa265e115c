#include "tools/geniepim/columns.hpp"

#include <array>

namespace ksweep::geniepim {

std::span<const Column> condensed_columns() {
  static constexpr auto table = std::to_array<Column>({
      {"gemm_model_id", Cell::model},
      {"gemm_source_id", Cell::source},
      {"gemm_m", Cell::rows},
      {"gemm_k", Cell::count, "host_padded_columns"},
      {"gemm_n", Cell::vectors},
      {"host_gemm_time_ns", Cell::figure, "host_ns"},
      {"pim_time_ns", Cell::figure, "pim_ns"},
      {"speedup", Cell::figure, "speedup"},
  });
  return table;
}

std::span<const Column> detailed_columns() {
  static constexpr auto table = std::to_array<Column>({
      {"banks_per_pim_unit", Cell::setting, "banks_per_unit"},
      {"pim_compute_rate", Cell::setting, "alu_rate"},
      {"banks_per_channel", Cell::setting, "banks_per_channel"},
      {"grf_registers_per_pim_alu", Cell::setting, "output_registers"},
      {"srf_registers_per_pim_alu", Cell::setting, "input_registers"},
      {"grf_reg_size", Cell::setting, "output_register_bits"},
      {"srf_reg_size", Cell::setting, "input_register_bits"},
      {"operand_size", Cell::setting, "weight_bits"},
      {"act_operand_size", Cell::setting, "vector_bits"},
      {"block_size", Cell::setting, "block_size"},
      {"scale_factor_operand_size", Cell::setting, "weight_scale_bits"},
      {"act_scale_factor_operand_size", Cell::setting, "vector_scale_bits"},
      {"accumulation_operand_size", Cell::setting, "accumulator_bits"},
      {"scale_factor_extra_pim_commands_overhead", Cell::setting, "scale_commands"},
      {"pim_tile_shape_degree", Cell::setting, "tile_shape"},
      {"pim_tile_order_degree", Cell::setting, "tile_order"},
      {"host_scalar_data_reg_count", Cell::setting, "vector_registers"},
      {"host_scalar_data_reg_type", Cell::digit, "vector_file"},
      {"host_scale_factor_data_reg_count", Cell::setting, "vector_scale_registers"},
      {"host_scale_factor_data_reg_type", Cell::digit, "vector_scale_file"},
      {"matrix_scale_factor_data_reg_count", Cell::setting, "weight_scale_registers"},
      {"matrix_scale_factor_data_reg_type", Cell::digit, "weight_scale_file"},
      {"host_peak_mem_bw", Cell::figure, "host_peak_bytes_per_ns"},
      {"host_mem_bw_util", Cell::figure, "host_bandwidth_fraction"},
      {"reg_mult_required_for_blocked_format", Cell::setting, "scaling_register_factor"},
      {"pim_matrix_scale_factors_smart_pack_flag", Cell::flag, "packed_scales"},
      {"pim_free_cross_simd_reduction_flag", Cell::flag, "free_lane_sums"},
      {"mac_unit_output_size", Cell::setting, "mac_output_bits"},
      {"gemm_model_id", Cell::model},
      {"gemm_source_id", Cell::source},
      {"gemm_m", Cell::rows},
      {"gemm_k", Cell::count, "host_padded_columns"},
      {"gemm_n", Cell::vectors},
      {"pim_gemm_m", Cell::count, "padded_rows"},
      {"host_gemm_time_ns", Cell::figure, "host_ns"},
      {"pim_tile_shape", Cell::shape, "tile_rows"},
      {"pim_tile_order", Cell::count, "group_row_blocks"},
      {"pim_req_scalar_input_reg", Cell::count, "used_vector_registers"},
      {"pim_req_scale_factor_input_reg", Cell::count, "used_vector_scale_registers"},
      {"pim_req_output_reg", Cell::count, "used_accumulator_registers"},
      {"pim_matrix_scale_factor_input_reg", Cell::count, "used_weight_scale_registers"},
      {"pim_req_grf_reg", Cell::count, "used_output_registers"},
      {"pim_req_srf_reg", Cell::count, "used_input_registers"},
      {"pim_row_overhead_time_ns", Cell::figure, "row_open_ns"},
      {"pim_upcast_time_ns", Cell::figure, "upcast_ns"},
      {"pim_gemm_time_ns", Cell::figure, "mac_ns"},
      {"pim_act_fn_time_ns", Cell::figure, "activation_ns"},
      {"pim_write_mem_time_ns", Cell::figure, "store_ns"},
      {"pim_extra_write_mem_time_ns", Cell::figure, "block_store_ns"},
      {"pim_max_extra_row_overhead_time_ns", Cell::figure, "scale_row_open_ns"},
      {"pim_extra_gemm_time_ns", Cell::figure, "scaling_ns"},
      {"pim_host_write_vector_data_time_ns", Cell::figure, "vector_write_ns"},
      {"pim_cro_induced_spill_load_accum_time_ns", Cell::figure, "swap_ns"},
      {"pim_lane_shift_time_ns", Cell::figure, "lane_shift_ns"},
      {"pim_add_time_ns", Cell::figure, "lane_add_ns"},
      {"pim_only_time_ns", Cell::figure, "in_memory_ns"},
      {"pim_host_read_input_time_ns", Cell::figure, "vector_read_ns"},
      {"pim_host_read_output_time_ns", Cell::figure, "result_read_ns"},
      {"pim_host_read_local_blocks_output_time_ns", Cell::figure, "block_read_ns"},
      {"pim_host_read_matrix_scale_factors_time_ns", Cell::figure, "scale_read_ns"},
      {"pim_induced_host_time_ns", Cell::figure, "finishing_ns"},
      {"pim_time_ns", Cell::figure, "pim_ns"},
  });
  return table;
}

}  // namespace ksweep::geniepim

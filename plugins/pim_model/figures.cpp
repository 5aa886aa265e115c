#include "pim_model/figures.hpp"

namespace ksweep::pim {
namespace {

template <class Parts, class Put>
void put_parts(const Parts& parts, Put& put) {
  Parts::each([&](const char* name, auto member) { put(name, parts.*member); });
}

template <class Put>
void put_totals(const Costs& costs, Put& put) {
  const double pim_ns = costs.pim_ns();
  put("host_ns", costs.host_ns);
  put("pim_ns", pim_ns);
  put("pim_with_transfers_ns", pim_ns + total_of(costs.transfers));
  put("in_memory_ns", total_of(costs.memory));
  put_parts(costs.memory, put);
  put("finishing_ns", total_of(costs.finishing));
  put_parts(costs.finishing, put);
  put_parts(costs.transfers, put);
  put_parts(costs.commands, put);
}

template <class Put>
void put_placement(const Machine& machine, const Estimate& estimate, Put& put) {
  const Placement& placement = estimate.placement;
  put("padded_rows", real(placement.padded_rows));
  put("host_padded_columns", real(estimate.padded_columns));
  put("tile_rows", real(placement.tile_rows));
  put("tile_columns", real(placement.tile_columns));
  put("bank_row_blocks", real(placement.row_blocks));
  put("group_row_blocks", real(placement.group_size));
  put("concurrent_matrices", real(estimate.concurrent_matrices));
  put("used_accumulator_registers", real(placement.accumulator_registers));
  put("used_vector_registers", real(placement.vector_registers));
  put("used_vector_scale_registers", real(placement.vector_scale_registers));
  put("used_weight_scale_registers", real(placement.weight_scale_registers));
  put("used_output_registers", real(placement.output_file_registers));
  put("used_input_registers", real(placement.input_file_registers));
  put("host_peak_bytes_per_ns", machine.main_memory.peak);
  put("host_bandwidth_fraction", machine.main_memory.fraction);
}

// Calls put(name, value) for every metric, in one order, and put.applies(...) before each family of them.
template <class Put>
void each_metric(const Machine& machine, const Figures& figures, Put& put) {
  static constexpr Estimate no_gemv;
  static constexpr TokenEstimate no_token;
  const Costs& costs = figures.costs() != nullptr ? *figures.costs() : no_gemv.costs;
  const TokenEstimate& token = figures.token ? *figures.token : no_token;

  // The console shows only the first few metrics that apply, so the results of studies come first.
  put.applies(figures.host_wins_at.has_value());
  put("host_wins_at_batch", real(figures.host_wins_at.value_or(0)));
  put.applies(figures.costs() != nullptr && machine.has_energy_costs);
  put("pim_energy_pj", costs.pim_pj);
  put("host_energy_pj", costs.host_pj);
  put.applies(figures.costs() != nullptr);
  put("speedup", costs.host_ns / costs.pim_ns());
  put.applies(figures.token && !token.only);
  put("tokens_per_second", token.tokens / costs.pim_ns() * 1e9);
  put("host_tokens_per_second", token.tokens / costs.host_ns * 1e9);
  put("hybrid_tokens_per_second", token.tokens / token.hybrid_ns * 1e9);
  put("weight_bytes", token.weight_bytes);
  put("cache_bytes", token.cache_bytes);
  put.applies(figures.costs() != nullptr);
  put_totals(costs, put);
  put.applies(figures.gemv.has_value());
  put_placement(machine, figures.gemv ? *figures.gemv : no_gemv, put);
  put.applies(figures.token.has_value());
  put_parts(token.parts, put);
  put("hybrid_ns", token.hybrid_ns);
  put.applies(token.only.has_value());
  const Gemv only = token.only ? token.only->gemv : Gemv{};
  put("product_rows", real(only.rows));
  put("product_columns", real(only.columns));
  put("product_vectors", real(only.vectors));
  put("product_calls", token.only ? real(token.only->repeats) * real(only.matrices) : 0);
  put.applies(figures.counted.has_value());
  const Commands counted = figures.counted.value_or(Commands{});
  Commands::each([&](const char* name, auto member) { put(name, counted.*member, "counted_"); });
}

struct NameLister {
  std::vector<std::string> names;

  void applies(bool /*holds*/) {}
  void operator()(const char* name, double /*value*/, const char* prefix = "") {
    names.push_back(std::string(prefix) + name);
  }
};

struct ValueWriter {
  double* next = nullptr;
  bool is_writing = false;

  void applies(bool holds) { is_writing = holds; }
  void operator()(const char* /*name*/, double value, const char* /*prefix*/ = "") {
    if (is_writing) *next = value;
    ++next;
  }
};

}  // namespace

std::vector<std::string> metric_names() {
  NameLister lister;
  each_metric(Machine(), Figures(), lister);
  return lister.names;
}

[[gnu::flatten]] void write_metrics(const Machine& machine, const Figures& figures, std::span<double> metrics) {
  ValueWriter writer{metrics.data()};
  each_metric(machine, figures, writer);
}

}  // namespace ksweep::pim

// What work costs. Each struct lists its members once, in `each`, under the names of their metrics.
#pragma once

namespace ksweep::pim {

// Inside the memory. All banks work in lockstep, so the time of one is the time of all.
struct MemoryTimes {
  double mac = 0;
  double upcast = 0;
  double row_open = 0;
  double scale_row_open = 0;
  double vector_write = 0;
  double swap = 0;
  double store = 0;
  double activation = 0;
  double scaling = 0;
  double block_store = 0;
  double lane_shift = 0;
  double lane_add = 0;

  static void each(auto&& visit) {
    visit("mac_ns", &MemoryTimes::mac);
    visit("upcast_ns", &MemoryTimes::upcast);
    visit("row_open_ns", &MemoryTimes::row_open);
    visit("scale_row_open_ns", &MemoryTimes::scale_row_open);
    visit("vector_write_ns", &MemoryTimes::vector_write);
    visit("swap_ns", &MemoryTimes::swap);
    visit("store_ns", &MemoryTimes::store);
    visit("activation_ns", &MemoryTimes::activation);
    visit("scaling_ns", &MemoryTimes::scaling);
    visit("block_store_ns", &MemoryTimes::block_store);
    visit("lane_shift_ns", &MemoryTimes::lane_shift);
    visit("lane_add_ns", &MemoryTimes::lane_add);
  }
};

// On the host, to finish what PIM began.
struct FinishingTimes {
  double split_read = 0;
  double block_read = 0;
  double scale_read = 0;
  double host_attention = 0;  // for a token whose attention stays on the host

  static void each(auto&& visit) {
    visit("split_read_ns", &FinishingTimes::split_read);
    visit("block_read_ns", &FinishingTimes::block_read);
    visit("scale_read_ns", &FinishingTimes::scale_read);
    visit("host_attention_ns", &FinishingTimes::host_attention);
  }
};

// On the host, to fetch the vector and the result. PIM's time leaves these out.
struct TransferTimes {
  double vector_read = 0;
  double result_read = 0;

  static void each(auto&& visit) {
    visit("vector_read_ns", &TransferTimes::vector_read);
    visit("result_read_ns", &TransferTimes::result_read);
  }
};

// What one bank is told to do. An execution counts the same things.
struct Commands {
  double macs = 0;
  double weight_rows = 0;
  double vector_writes = 0;
  double bursts = 0;
  double swaps = 0;
  double store_visits = 0;

  static void each(auto&& visit) {
    visit("mac_commands", &Commands::macs);
    visit("weight_row_opens", &Commands::weight_rows);
    visit("vector_writes", &Commands::vector_writes);
    visit("vector_bursts", &Commands::bursts);
    visit("accumulator_swaps", &Commands::swaps);
    visit("store_visits", &Commands::store_visits);
  }
};

template <class Parts>
double total_of(const Parts& parts) {
  double total = 0;
  Parts::each([&](const char* /*name*/, auto member) { total += parts.*member; });
  return total;
}

template <class Parts>
void add_times(Parts& total, const Parts& parts, double repeats) {
  Parts::each([&](const char* /*name*/, auto member) { total.*member += parts.*member * repeats; });
}

struct Costs {
  MemoryTimes memory;
  FinishingTimes finishing;
  TransferTimes transfers;
  Commands commands;
  double host_ns = 0;  // for the same work without PIM
  double pim_pj = 0;
  double host_pj = 0;

  double pim_ns() const { return total_of(memory) + total_of(finishing); }

  void add(const Costs& other, double repeats) {
    add_times(memory, other.memory, repeats);
    add_times(finishing, other.finishing, repeats);
    add_times(transfers, other.transfers, repeats);
    add_times(commands, other.commands, repeats);
    host_ns += other.host_ns * repeats;
    pim_pj += other.pim_pj * repeats;
    host_pj += other.host_pj * repeats;
  }
};

}  // namespace ksweep::pim

#pragma once

#include <algorithm>

#include "pim_model/model/placement.hpp"

namespace ksweep::pim {

// A run of row blocks or of columns.
struct Span {
  int64_t first;
  int64_t count;
};

// Calls visit(Span) for each run of `step` in `total`, of which the last may be shorter.
template <class Visit>
void in_steps(int64_t total, int64_t step, Visit&& visit) {
  for (int64_t first = 0; first < total; first += step) visit(Span{first, std::min(step, total - first)});
}

// The order in which every bank works through its share. Each slice of K has a set of banks, in which row block i goes
// to bank i modulo their number.
struct Schedule {
  int64_t slices;
  int64_t slice_columns;
  int64_t slice_banks;
  // The banks of a set that hold rows. The others hold only padding, so they are not simulated.
  int64_t used_banks;
  int64_t tile_rows;
  int64_t row_blocks;  // in one bank
  int64_t group_size;
  int64_t burst_columns;

  Schedule(const Machine& machine, const Gemv& gemv, const Placement& placement)
      : slices(machine.split_k),
        slice_columns(gemv.columns / slices),
        slice_banks(machine.banks / slices),
        used_banks(std::min(slice_banks, divide_up(gemv.rows, placement.tile_rows))),
        tile_rows(placement.tile_rows),
        row_blocks(divide_up(gemv.rows, tile_rows * slice_banks)),
        group_size(placement.group_size),
        burst_columns(
            std::min(slice_columns, product(machine.vector_registers.count, machine.vector_elements_per_register))) {}

  int64_t first_row(int64_t bank, int64_t row_block) const { return (row_block * slice_banks + bank) * tile_rows; }
};

}  // namespace ksweep::pim

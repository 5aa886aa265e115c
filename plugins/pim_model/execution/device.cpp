#include "pim_model/execution/device.hpp"

namespace ksweep::pim {
namespace {

// In the order in which the commands will read it: column by column within each burst of each row block.
std::vector<float> bank_image(const Schedule& schedule, const MatrixView& weights, int64_t rows, int64_t slice,
                              int64_t bank) {
  std::vector<float> image;
  image.reserve(product(schedule.row_blocks, schedule.tile_rows, schedule.slice_columns));
  in_steps(schedule.row_blocks, schedule.group_size, [&](Span group) {
    in_steps(schedule.slice_columns, schedule.burst_columns, [&](Span burst) {
      const int64_t first_column = slice * schedule.slice_columns + burst.first;
      for (int64_t block = group.first; block < group.first + group.count; ++block) {
        const int64_t first_row = schedule.first_row(bank, block);
        for (int64_t column = first_column; column < first_column + burst.count; ++column) {
          for (int64_t row = first_row; row < first_row + schedule.tile_rows; ++row)
            image.push_back(row < rows ? static_cast<float>(weights.get(row, column)) : 0);
        }
      }
    });
  });
  return image;
}

}  // namespace

Device::Device(const Machine& machine, const Schedule& schedule, const MatrixView& weights, int64_t rows,
               ksweep_type compute_type)
    : machine_(&machine), schedule_(schedule), sums_per_block_(std::max(machine.lanes, schedule.tile_rows)) {
  if (compute_type == KSWEEP_TYPE_F16) {
    round_ = round_to_half;
    mac_ = &Device::mac<round_to_half>;
  } else if (compute_type == KSWEEP_TYPE_I32) {
    round_ = wrap_to_int32;
    mac_ = &Device::mac<wrap_to_int32>;
  } else if (compute_type != KSWEEP_TYPE_F32) {
    throw UnsupportedType(element_type(compute_type), "the model's accumulators");
  }
  for (int64_t slice = 0; slice < schedule.slices; ++slice) {
    for (int64_t bank = 0; bank < schedule.used_banks; ++bank)
      banks_.push_back({slice, bank_image(schedule, weights, rows, slice, bank)});
  }
}

void Device::run_pass(const MatrixView& vectors, Span chosen) {
  vectors_ = chosen.count;
  address_ = 0;
  open_row_ = -1;
  for (auto& bank : banks_) bank.stored.clear();
  in_steps(schedule_.row_blocks, schedule_.group_size, [&](Span group) {
    for (auto& bank : banks_) bank.sums.assign(product(group.count, vectors_, sums_per_block_), 0);
    in_steps(schedule_.slice_columns, schedule_.burst_columns, [&](Span burst) {
      write_registers(vectors, chosen, burst);
      for (int64_t member = 0; member < group.count; ++member) {
        if (group.count > 1) ++counted_.swaps;
        multiply_burst(member, burst.count);
      }
    });
    store(group);
  });
}

void Device::write_registers(const MatrixView& vectors, Span chosen, Span columns) {
  registers_.resize(schedule_.slices * vectors_ * schedule_.burst_columns);
  for (int64_t vector = 0; vector < vectors_; ++vector) {
    ++counted_.bursts;
    in_steps(columns.count, machine_->vector_elements_per_register, [&](Span written) {
      ++counted_.vector_writes;
      for (int64_t slice = 0; slice < schedule_.slices; ++slice) {
        for (int64_t i = written.first; i < written.first + written.count; ++i) {
          registers_[(slice * vectors_ + vector) * schedule_.burst_columns + i] =
              vectors.get(slice * schedule_.slice_columns + columns.first + i, chosen.first + vector);
        }
      }
    });
  }
}

// The image has no gaps, so a word in which one row block's burst ends takes a further MAC for the next.
void Device::multiply_burst(int64_t member, int64_t columns) {
  const int64_t start = address_;
  const int64_t end = start + columns * schedule_.tile_rows;
  while (address_ < end) {
    if (const int64_t row = address_ / machine_->row_weights; row != open_row_) {
      open_row_ = row;
      ++counted_.weight_rows;
    }
    const int64_t word_end = std::min(end, (address_ / machine_->lanes + 1) * machine_->lanes);
    ++counted_.macs;
    (this->*mac_)(member, start, word_end);
    address_ = word_end;
  }
}

template <double (*round)(double)>
void Device::mac(int64_t member, int64_t burst_start, int64_t end) {
  const int column_shift = std::countr_zero(static_cast<uint64_t>(schedule_.tile_rows));
  const int64_t first_lane = address_ % sums_per_block_;
  for (auto& bank : banks_) {
    for (int64_t vector = 0; vector < vectors_; ++vector) {
      const double* elements = &registers_[(bank.slice * vectors_ + vector) * schedule_.burst_columns];
      double* lane = &bank.sums[(member * vectors_ + vector) * sums_per_block_ + first_lane];
      for (int64_t at = address_; at < end; ++at, ++lane)
        *lane = round(*lane + bank.image[at] * elements[(at - burst_start) >> column_shift]);
    }
  }
}

void Device::store(Span group) {
  ++counted_.store_visits;
  for (auto& bank : banks_) {
    for (int64_t accumulator = 0; accumulator < group.count * vectors_; ++accumulator) {
      const double* lanes = &bank.sums[accumulator * sums_per_block_];
      for (int64_t row = 0; row < schedule_.tile_rows; ++row) {
        double total = 0;
        for (int64_t lane = row; lane < sums_per_block_; lane += schedule_.tile_rows)
          total = round_(total + lanes[lane]);
        bank.stored.push_back(total);
      }
    }
  }
}

double Device::result(int64_t row, int64_t vector) const {
  const int64_t block = row / schedule_.tile_rows;
  const int64_t place =
      (block / schedule_.slice_banks * vectors_ + vector) * schedule_.tile_rows + row % schedule_.tile_rows;
  double total = 0;
  for (int64_t slice = 0; slice < schedule_.slices; ++slice)
    total = round_(total + banks_[slice * schedule_.used_banks + block % schedule_.slice_banks].stored[place]);
  return total;
}

}  // namespace ksweep::pim

#pragma once

#include "pim_model/model/gemv.hpp"
#include "pim_model/model/machine.hpp"

namespace ksweep::pim {

// How one matrix lies in its banks. A row block is `tile_rows` whole rows, and lives in one bank.
struct Placement {
  int64_t tile_rows = 0;
  int64_t tile_columns = 0;
  int64_t padded_rows = 0;
  int64_t row_blocks = 0;    // in one bank
  int64_t bank_weights = 0;  // likewise
  int64_t group_size = 0;    // row blocks that share one load of the vector

  int64_t result_registers = 0;  // for one finished row block
  double results_per_mac = 0;    // row blocks whose results fit in the output of one MAC

  int64_t accumulator_registers = 0;  // for a whole group
  int64_t vector_registers = 0;
  int64_t vector_scale_registers = 0;
  int64_t weight_scale_registers = 0;
  int64_t output_file_registers = 0;
  int64_t input_file_registers = 0;
};

// Places one matrix on `banks` of the machine's banks. Throws plugin::Error with the rule that forbids it.
Placement place(const Machine& machine, const Gemv& gemv, int64_t banks);

}  // namespace ksweep::pim

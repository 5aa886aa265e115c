#pragma once

#include "pim_model/model/host_table.hpp"
#include "pim_model/model/parameters.hpp"

namespace ksweep::pim {

// Parameters, and what follows from them alone.
struct Machine : Parameters {
  int64_t channels = 0;
  int64_t banks = 0;
  int64_t lanes = 0;  // weights in a word
  int64_t tile_weights = 0;
  int64_t row_weights = 0;
  double command_ns = 0;
  int64_t slots_per_mac = 0;  // wide vector elements or a slow ALU make it more than 1
  int64_t most_vectors_per_pass = 0;
  int64_t vector_elements_per_register = 0;

  bool scales_in_pim = false;
  bool scales_on_host = false;
  bool pim_scales_weights = false;
  bool pim_scales_vector = false;
  int64_t multiplications_per_block = 0;
  int64_t weight_scales_per_fetch = 0;     // if they lie in rows of their own, else 0
  int64_t vector_scales_per_register = 0;  // if PIM applies them, else 0

  Rate main_memory;
  double weight_bytes_per_ns = 0;
  double vector_bytes_per_ns = 0;
  double result_bytes_per_ns = 0;
  double host_operations_per_ns = 0;
  bool has_energy_costs = false;

  // Checks the parameters, each alone and then together, and sets the members above. Throws plugin::Error.
  void derive();
  // GeniePIM lets the slices of K have unequal numbers of channels, which no placement can follow.
  void require_equal_slices() const {
    require(divides(split_k, channels), "--split_k must divide --stacks times --channels_per_stack");
  }

  int64_t register_bits(const StreamRegisters& stream) const {
    return stream.in_input_file ? input_register_bits : output_register_bits;
  }

 private:
  void derive_geometry();
  void derive_scaling();
  void derive_host();

  HostTable memories_;
  HostTable compute_;
};

}  // namespace ksweep::pim

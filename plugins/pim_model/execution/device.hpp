#pragma once

#include <vector>

#include "pim_model/execution/numbers.hpp"
#include "pim_model/execution/schedule.hpp"
#include "pim_model/model/costs.hpp"

namespace ksweep::pim {

// Banks with their registers, which obey the same commands in lockstep. A MAC sees only the bank's image and the
// registers, so a weight in the wrong place gives a wrong answer.
class Device {
 public:
  // Lays the weights out. `compute_type` is what every accumulation rounds or wraps to.
  Device(const Machine& machine, const Schedule& schedule, const MatrixView& weights, int64_t rows,
         ksweep_type compute_type);

  // Runs the command stream once, for some columns of `vectors`.
  void run_pass(const MatrixView& vectors, Span chosen);
  // After a pass: the host's sum of the slices' stored results. `vector` counts within the pass.
  double result(int64_t row, int64_t vector) const;
  // For one bank, over all passes.
  const Commands& counted() const { return counted_; }

 private:
  struct Bank {
    int64_t slice;
    std::vector<float> image{};    // every input type fits a float
    std::vector<double> sums{};    // accumulators, by row block of the group, vector and lane
    std::vector<double> stored{};  // by row block, vector and row
  };

  void write_registers(const MatrixView& vectors, Span chosen, Span columns);
  void multiply_burst(int64_t member, int64_t columns);
  template <double (*round)(double)>
  void mac(int64_t member, int64_t burst_start, int64_t end);
  void store(Span group);

  const Machine* machine_;
  Schedule schedule_;
  double (*round_)(double) = round_to_single;
  void (Device::*mac_)(int64_t, int64_t, int64_t) = &Device::mac<round_to_single>;
  int64_t sums_per_block_;  // a word's lanes, or a tile's rows if they are more
  std::vector<Bank> banks_;
  std::vector<double> registers_;  // by slice, vector and column of the burst
  int64_t vectors_ = 0;
  int64_t address_ = 0;  // in weights
  int64_t open_row_ = 0;
  Commands counted_;
};

}  // namespace ksweep::pim

#pragma once

#include "sweep/function_sweep.hpp"

namespace ksweep {

// For a sweep with a time budget: the functions take turns, so that all get their share whenever it stops. Their
// default sets end together, and random cases follow.
class EndlessSweep : public Walk {
 public:
  explicit EndlessSweep(std::vector<std::unique_ptr<FunctionSweep>> sweeps);

  uint64_t size() const override { return max_cases; }
  void write_case(uint64_t index, Case& into) const override;

 private:
  std::vector<std::unique_ptr<FunctionSweep>> sweeps_;
  std::vector<uint64_t> turn_ends_;  // within one round
};

}  // namespace ksweep

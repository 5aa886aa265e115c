#pragma once

#include <string_view>
#include <vector>

#include "hip_blas/solver/solver_step.hpp"
#include "hip_blas/solver/spoiled_part.hpp"
#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

// One way of making a function's call.
struct SolverForm {
  std::string_view family;  // in the real precisions
  std::vector<SolverStep> steps;
  // Why it cannot make this call, or null.
  const char* (*objection)(const Call&) = nullptr;
  const char* result_of_x = nullptr;  // the operand that X is copied to; V gets its adjoint
  Spoils spoils = Spoils::nothing;    // it is put back, outside the clock
  bool is_other_algorithm = false;    // than the family's in LAPACK
  std::vector<Option> options{};      // that the function has for the sake of this form

  // Whether one call serves a whole batch.
  bool takes_batch() const { return steps[0].takes_batch(); }
};

// Those of this build's platform, in order of preference. hipSOLVER's "Dn" calls have the signatures of cuSOLVER's, and
// the limits of the library that it passes them to: rocSOLVER on AMD, and cuSOLVER on NVIDIA.
const std::vector<SolverForm>& solver_forms();

}  // namespace ksweep::plugin

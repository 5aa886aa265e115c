#pragma once

#include <string_view>
#include <vector>

#include "hip_blas/solver/spoiled_part.hpp"
#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

// One call of the solver library, or of the BLAS library unless its name starts with "Dn".
//
// Each ? in the name stands for the precision's letter. The arguments, which follow the handle, are the names of
// options and operands, and:
//   A[]                     the pointers to an operand's members   ldu|M       the larger of two options
//   work, lwork, bytes      the workspace, and its size            hostwork, hostbytes   another, on the host
//   X, ldX                  a result that is copied afterwards     rwork       min(M, N) reals
//   status, hoststatus      an info that must be 0                 iterations  a count that is not needed
//   type, params, jacobi    the data type, and default settings    null, untransposed
struct SolverStep {
  std::string_view name;
  std::string_view arguments;
  // Those of NAME_bufferSize, if there is one. It writes the sizes that start with &.
  std::string_view query{};
};

// One way of making a function's call.
struct SolverForm {
  std::string_view family;  // in the real precisions
  std::vector<SolverStep> steps;
  // Why it cannot make this call, or null.
  const char* (*objection)(const Call&) = nullptr;
  const char* result_of_x = nullptr;  // the operand that X is copied to
  Spoils spoils = Spoils::nothing;    // it is put back, outside the clock
  bool is_other_algorithm = false;    // than the family's in LAPACK

  // Whether one call serves a whole batch.
  bool takes_batch() const { return steps[0].arguments.ends_with("batch"); }
};

// Those of this build's platform, in order of preference. hipSOLVER's "Dn" calls have the signatures of cuSOLVER's, and
// the limits of the library that it passes them to: rocSOLVER on AMD, and cuSOLVER on NVIDIA.
const std::vector<SolverForm>& solver_forms();

// The family, and then the unblocked one that has the same contract, which no vendor offers.
std::vector<std::string_view> families_served_by(std::string_view family);

}  // namespace ksweep::plugin

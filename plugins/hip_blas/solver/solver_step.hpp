// The conventions of hipSOLVER and cuSOLVER, and of the batched solvers in hipBLAS and cuBLAS. Each derives a
// function's name and arguments from the signature of a LAPACK routine.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "signatures/signature.hpp"

namespace ksweep::plugin {

// An argument after the handle. Every one but a real option is an integer or an address.
struct SolverArgument {
  enum class Kind {
    option,
    operand,
    members,  // the list of an operand's members
    null,
    computed,
    data_type,
    default_params,
    jacobi_settings,  // named as in the functions that make them: "Syevj"
    workspace,
    lwork,  // the workspace's size, in elements or bytes; see SolverLibraries::lwork_unit
    workspace_bytes,
    host_workspace,
    host_workspace_bytes,
    solution,  // a matrix of the plugin's own, which is copied to an operand afterwards
    solution_rows,
    spare_vectors,  // the operand U, or room for one if it is not wanted
    wide_pivots,    // a copy of ipiv in 64 bits
    host_count,     // an integer operand that the library writes to host memory
    reals,          // a further workspace, of min(M, N) reals
    status,         // an info that must be 0
    host_status,    // the same, in host memory
    iterations,     // a count in host memory, which goes to the operand iter if there is one
  };

  constexpr SolverArgument(const char* its_name, Kind its_kind) : name(its_name), kind(its_kind) {}
  // Of an option, an operand or an info.
  constexpr SolverArgument(const Parameter& parameter)  // NOLINT(google-explicit-constructor): rows mix the two
      : name(parameter.name),
        kind(parameter.is_option()                       ? Kind::option
             : parameter.kind == Parameter::Kind::status ? Kind::status
                                                         : Kind::operand) {}

  const char* name;
  Kind kind;
  const char* at_least = nullptr;  // an option that is passed in place of this one if it is larger
  int64_t (*compute)(const Call&, bool is_nvidias) = nullptr;
};

namespace solver_arguments {

using Role = SolverArgument::Kind;

inline constexpr SolverArgument null{"null", Role::null};
inline constexpr SolverArgument data_type{"type", Role::data_type}, compute_type{"compute_type", Role::data_type};
inline constexpr SolverArgument params{"params", Role::default_params}, jacobi{"Syevj", Role::jacobi_settings};
inline constexpr SolverArgument workspace{"work", Role::workspace}, workspace_size{"lwork", Role::lwork};
inline constexpr SolverArgument X{"X", Role::solution}, ldX{"ldX", Role::solution_rows}, reals{"rwork", Role::reals};
inline constexpr SolverArgument host_status{"hoststatus", Role::host_status};

constexpr SolverArgument larger_of(SolverArgument option, const Parameter& other) {
  option.at_least = other.name;
  return option;
}

constexpr SolverArgument computed(int64_t (*compute)(const Call&, bool is_nvidias)) {
  SolverArgument argument{"computed", Role::computed};
  argument.compute = compute;
  return argument;
}

}  // namespace solver_arguments

// `...` stands for the routine's options and operands, in LAPACK's order. Each function ends in an info if LAPACK's
// does.
enum class SolverConvention {
  dense,                    // DnSpotrf(..., work, lwork, info)
  dense_without_workspace,  // DnSpotrs(..., info)
  generic,  // DnXlarft(params, ..., compute_type, work, bytes, hostwork, hostbytes); a type precedes each operand
  refined,  // DnSSgesv(..., X, ldX, work, bytes, iterations, info)
  batched,  // DnSpotrfBatched(..., info, batch), with lists of members for all operands but the pivots
  batched_in_blas,  // SgetrfBatched: the same in the BLAS library, where a status is on the host
  adjacent,         // DnSsyevjBatched(..., work, lwork, info, batch), where each member follows the one before
};

// One call of a library: a routine in a convention, and how the function differs from what these two give.
struct SolverStep {
  // The argument `from` is replaced by those in `to`.
  struct Change {
    SolverArgument from;
    std::vector<SolverArgument> to;
  };

  std::string_view family;  // in the real precisions
  SolverConvention convention;
  std::vector<Change> changes{};
  // What NAME_bufferSize takes before lwork, if that is less than what the function takes.
  std::vector<SolverArgument> query_takes{};
  // The function's name in the real and the complex precisions, if it is not the family's.
  const char* real_name = nullptr;
  const char* complex_name = real_name;
  // On AMD its lwork counts bytes even from ROCm 7 on.
  bool always_counts_bytes = false;

  bool is_of_blas() const { return convention == SolverConvention::batched_in_blas; }
  bool takes_lists() const { return convention == SolverConvention::batched || is_of_blas(); }
  bool takes_batch() const { return takes_lists() || convention == SolverConvention::adjacent; }
};

// A step in one precision.
struct SolverFunction {
  // Throws std::logic_error if the step names a family or an argument that there is not.
  SolverFunction(const SolverStep& step, ksweep_type type);

  std::string name;  // without the library's prefix: "DnSpotrf"
  std::vector<SolverArgument> arguments;
  // Those of NAME_bufferSize, which writes the sizes among them. Empty if there is no such function.
  std::vector<SolverArgument> query_arguments;
};

}  // namespace ksweep::plugin

#pragma once

#include <variant>

#include "common/foreign_call.hpp"
#include "hip_blas/hip_device.hpp"
#include "hip_blas/solver/solver_forms.hpp"
#include "hip_blas/solver/solver_libraries.hpp"
#include "hip_blas/solver/spoiled_part.hpp"

namespace ksweep::plugin {

// A form in one precision, with its symbols found.
struct BoundForm {
  struct Step {
    SolverLibraries::Routine routine;
    std::vector<SolverArgument> arguments;
    SolverLibraries::Routine query;
    std::vector<SolverArgument> query_arguments;
  };

  const SolverForm* form;
  ksweep_type type;
  size_t lwork_unit;  // in bytes
  std::vector<Step> steps;
};

// The library calls that make up one call of a function.
class SolverRun {
 public:
  explicit SolverRun(SolverLibraries& libraries) : libraries_(&libraries) {}

  // Returns the bytes of the workspace. Unless `is_one_batch`, each member has calls of its own.
  size_t plan(const BoundForm& form, bool is_one_batch, const Call& call);
  void prepare(const Call& call);
  void run(const Call& call);
  void finish(const Call& call);

 private:
  // An integer or an address, or a real option.
  using Arguments = std::vector<std::variant<int64_t, double>>;

  void reserve_scratch(const Call& call);
  void widen_pivots(const Call& call);
  void list_members(const Call& call);
  std::byte* address_of(const char* operand, const Call& call, int64_t member) const;
  std::byte* scratch_of(int64_t member) const;
  int64_t option_value(const SolverArgument& argument, const Call& call, bool is_nvidias) const;
  int64_t value_of(const SolverArgument& argument, bool is_nvidias, const Call& call, int64_t turn);
  Arguments arguments_of(const SolverLibraries::Routine& routine, const std::vector<SolverArgument>& list,
                         const Call& call, int64_t turn);
  void invoke(const SolverLibraries::Routine& routine, const Arguments& arguments);
  void copy_result(const Call& call);
  void copy_vectors(const Call& call);
  void store_adjoint(const Call& call);
  void store_counts(const Call& call, const char* operand);
  void renumber_jacobi_info(const Call& call);

  SolverLibraries* libraries_;
  const BoundForm* form_ = nullptr;
  int64_t turns_ = 1;
  bool is_planning_ = false;
  // The sizes that a query writes. They are wide enough for any library's.
  int64_t lwork_ = 0;
  int64_t bytes_ = 0;
  int64_t host_bytes_ = 0;
  int64_t host_status_ = 0;
  std::vector<std::byte> host_work_;
  DeviceTable statuses_;  // room for an info for each member
  DeviceTable scratch_;   // X or rwork
  int64_t x_member_bytes_ = 0;
  DeviceTable spare_;  // U, or the wide pivots
  int64_t spare_member_bytes_ = 0;
  std::vector<int64_t> host_counts_;  // by member
  std::map<std::string_view, DeviceTable> pointers_;
  std::vector<Arguments> calls_;  // each step of each turn
  std::optional<SpoiledPart> spoiled_;
  ForeignCall call_;
};

}  // namespace ksweep::plugin

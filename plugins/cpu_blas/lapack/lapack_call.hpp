#pragma once

#include <map>

#include "common/library_call.hpp"
#include "cpu_blas/interfaces.hpp"
#include "cpu_blas/lapack/guarded_scratch.hpp"
#include "cpu_blas/lapack/ignored_elements.hpp"
#include "cpu_blas/lapack/row_major_copy.hpp"
#include "cpu_blas/lapack/scratch_sizes.hpp"
#include "cpu_blas/lapack/wide_integers.hpp"

namespace ksweep::plugin {

// A LAPACK routine that computes a function: the function's own, or the one that it is made of.
struct LapackEntry {
  const Signature* function;
  const Signature* routine;
  void* address;  // of the symbol for `interface`
  LibraryInterface interface = LibraryInterface::fortran;

  bool operator==(const LapackEntry&) const = default;
};

// A call through a Fortran symbol or through LAPACKE, made once for each member of a batch.
class LapackCall {
 public:
  explicit LapackCall(bool has_wide_integers) : has_wide_integers_(has_wide_integers) {}

  // Finds the sizes of the workspaces. Returns the bytes of the first, which is the host's to provide.
  size_t plan(const LapackEntry& entry, const Call& call);
  void prepare(const Call& call);
  void run(const Call& call);
  // The call that the option `illegal` asks for.
  void run_illegally(const Call& call);

  // For a stand-alone program: finds the arguments. Unless it `asks`, the sizes that a query would tell stay -1.
  void outline(const LapackEntry& entry, const Call& call, bool asks);
  const Signature& called() const { return called_; }
  const ArgumentList& arguments() const { return arguments_; }
  const ScratchSizes& sizes() const { return sizes_; }
  const RowMajorCopy& row_major_copy(size_t place) const { return by_rows_.at(place); }

 private:
  // For an output of a query, an info that is no operand, or a workspace of no elements. A query may answer with two
  // complex numbers.
  struct alignas(16) Slot {
    std::array<int64_t, 4> words{};
  };

  void adapt_parameters();
  void read_sizes(const LapackEntry& entry, const Call& call);
  void read_arguments(const Call& call);
  void ask_for_sizes(const Call& call);
  void take_scratch(const Call& call);
  size_t scratch_bytes(size_t place) const;
  const void* address_of(const PassedArgument& argument, int64_t member);
  void invoke(int64_t member);
  void copy_back();
  void take_returned(int64_t member);
  int64_t integer_in(const Slot& slot) const;

  bool has_wide_integers_;
  LapackEntry entry_{};
  Signature called_{};                 // the routine's, with the parameters below
  std::vector<Parameter> parameters_;  // as the symbol takes them, and by the function's names for them
  bool is_query_ = false;
  bool is_first_run_ = false;  // since `prepare`; later ones may be timed
  bool guards_start_ = false;
  int64_t members_ = 1;
  int64_t order_ = 0;  // where the second half of an array starts
  // By the place of the parameter.
  ScratchSizes sizes_;
  std::vector<const void*> scratch_;  // null where the slot serves
  std::vector<Slot> slots_;
  std::map<size_t, GuardedScratch> guarded_;  // the workspaces after the first
  std::map<size_t, WideIntegers> widened_;    // integer operands, if the library's integers have 64 bits
  std::map<size_t, RowMajorCopy> by_rows_;
  std::vector<size_t> with_margin_;  // the workspaces that have one
  IgnoredElements ignored_;
  std::vector<int32_t> unmoved_rows_;  // the pivots of a function that has none
  // Each is null if the function has none.
  const ksweep_operand* info_ = nullptr;
  const ksweep_operand* result_ = nullptr;
  const ksweep_operand* copied_from_ = nullptr;  // in a function that is out of place
  const ksweep_operand* copied_to_ = nullptr;
  ArgumentList arguments_;
  LibraryCall call_{[this](const PassedArgument& argument, int64_t member) { return address_of(argument, member); }};
};

}  // namespace ksweep::plugin

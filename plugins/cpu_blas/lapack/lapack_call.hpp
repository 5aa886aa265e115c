#pragma once

#include <map>

#include "common/library_call.hpp"
#include "cpu_blas/lapack/guarded_scratch.hpp"
#include "cpu_blas/lapack/wide_integers.hpp"

namespace ksweep::plugin {

// A LAPACK routine that computes a function: the function's own, or the one that it is made of.
struct LapackEntry {
  const Signature* function;
  const Signature* routine;
  void* address;
};

// A call through a Fortran symbol, made once for each member of a batch.
class LapackCall {
 public:
  explicit LapackCall(bool has_wide_integers) : has_wide_integers_(has_wide_integers) {}

  // Finds the sizes of the workspaces. Returns the bytes of the first, which is the host's to provide.
  size_t plan(const LapackEntry& entry, const Call& call);
  void prepare(const Call& call);
  void run();

 private:
  // For an output of a query, an info that is no operand, or a workspace of no elements.
  struct alignas(16) Slot {
    std::array<int64_t, 2> words{};
  };

  void adapt_parameters();
  void ask_for_sizes(const Call& call);
  void set_scratch_sizes();
  void take_scratch(const Call& call);
  size_t scratch_bytes(size_t place) const;
  const void* address_of(const PassedArgument& argument, int64_t member);
  void invoke(int64_t member);
  int64_t integer_in(const Slot& slot) const;

  bool has_wide_integers_;
  const Convention* convention_ = &conventions::fortran;
  const LapackEntry* entry_ = nullptr;
  Signature called_{};              // the routine's, with the names that the function has for its parameters
  std::vector<Parameter> renamed_;  // what `called_` points to, if the function is made of another routine
  bool is_query_ = false;
  bool guards_start_ = false;
  int64_t members_ = 1;
  int64_t order_ = 0;                      // where the second half of an array starts
  std::array<GuardedScratch, 2> guarded_;  // the workspaces after the first
  // By the place of the parameter.
  std::vector<int64_t> sizes_;        // of workspaces and scratch sizes, in elements
  std::vector<const void*> scratch_;  // null where the slot serves
  std::vector<Slot> slots_;
  std::map<size_t, WideIntegers> widened_;  // integer operands, if the library's integers have 64 bits
  std::vector<int32_t> unmoved_rows_;       // the pivots of a function that has none
  // For a function that is out of place.
  const ksweep_operand* copied_from_ = nullptr;
  const ksweep_operand* copied_to_ = nullptr;
  ArgumentList arguments_;
  LibraryCall call_{[this](const PassedArgument& argument, int64_t member) { return address_of(argument, member); }};
};

}  // namespace ksweep::plugin

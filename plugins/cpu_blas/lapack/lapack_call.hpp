#pragma once

#include <map>
#include <optional>

#include "common/foreign_call.hpp"
#include "cpu_blas/lapack/guarded_scratch.hpp"
#include "cpu_blas/lapack/lapack_routines.hpp"
#include "cpu_blas/lapack/wide_integers.hpp"

namespace ksweep::plugin {

// A routine in one precision.
struct LapackEntry {
  const LapackRoutine* routine;
  void* address;
  ksweep_type type;
  std::vector<std::string> arguments;
};

// A call through a Fortran symbol, made once for each member of a batch.
class LapackCall {
 public:
  explicit LapackCall(bool has_wide_integers) : has_wide_integers_(has_wide_integers) {}

  // Finds the sizes of the scratch arrays. Returns the bytes of the first, which is the host's to provide.
  size_t plan(const LapackEntry& entry, const Call& call);
  void prepare(const Call& call);
  void run();

 private:
  struct Scratch {
    std::string_view name;
    size_t element_bytes;
    int64_t length;
  };
  // Fortran takes everything by address: that of an operand, of other memory, or else of `value`.
  struct Argument {
    const ksweep_operand* operand = nullptr;
    int64_t skipped_bytes = 0;
    const void* memory = nullptr;
    alignas(16) std::array<int64_t, 2> value{};
    std::optional<std::array<int64_t, 2>> given{};  // if `value` is an input
    WideIntegers* widened = nullptr;                // for integers, if the library's have 64 bits
  };

  void ask_for_sizes(const Call& call);
  void read_arguments(const Call& call, bool is_query);
  void read_option(const ksweep_argument& option, Argument& into);
  const void* address_of(const Argument& argument, int64_t member) const;
  void invoke(int64_t member);
  int64_t integer_in(const Argument& argument) const;

  bool has_wide_integers_;
  const LapackEntry* entry_ = nullptr;
  std::vector<Scratch> scratch_;
  int64_t ldwork_ = 1;
  std::array<GuardedScratch, 2> guarded_;
  std::map<size_t, WideIntegers> widened_;  // by the place of the argument
  bool guards_start_ = false;
  std::vector<Argument> arguments_;
  std::vector<int32_t> unmoved_rows_;
  int letters_ = 0;
  int64_t members_ = 1;
  // For a form that is out of place.
  const ksweep_operand* copied_from_ = nullptr;
  const ksweep_operand* copied_to_ = nullptr;
  ForeignCall call_;
};

}  // namespace ksweep::plugin

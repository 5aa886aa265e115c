#pragma once

#include <map>
#include <memory>

#include "common/library_call.hpp"
#include "cpu_blas/cpu_library.hpp"

namespace ksweep::plugin {

// A call of a library's routine, through CBLAS or its Fortran symbol.
class RoutineCall {
 public:
  // For a strided batch or one of pointers, `entry` is the batched function.
  void prepare(const Signature& routine, const CpuLibrary::Entry& entry, const Call& call,
               BatchForm form = BatchForm::single);
  void run(const Call& call);
  // The call that the option `illegal` asks for.
  void run_illegally(const Call& call);

  // What was prepared, for a stand-alone program.
  const CpuLibrary::Entry& entry() const { return entry_; }
  const ArgumentList& arguments() const { return arguments_; }
  BatchForm form() const { return form_; }
  bool returns_a_double() const { return returns_double_; }

 private:
  // How a Fortran symbol differs from what gfortran makes of a BLAS routine.
  struct Oddities {
    bool takes_order = false;
    bool takes_result_first = false;
    bool returns_double = false;  // for a float
  };

  // An input may be read-only, so it is conjugated in a copy, which has the same layout.
  struct ConjugatedCopy {
    const ksweep_operand* vector;
    std::unique_ptr<std::byte[]> memory;
    std::byte* data;
  };

  Oddities oddities_of(const Signature& routine);
  void reserve_copies();
  void conjugate_inputs();
  void conjugate_outputs();
  void* address_of(const ksweep_operand& operand, int64_t member) const;
  const void* address_of(const PassedArgument& argument, int64_t member);
  void bind(const Call& call, int64_t member);
  void store_result(const Call& call) const;

  BlasCall blas_;
  ArgumentList arguments_;
  LibraryCall call_{[this](const PassedArgument& argument, int64_t member) { return address_of(argument, member); }};
  CpuLibrary::Entry entry_;
  BatchForm form_ = BatchForm::single;
  int64_t member_ = 0;  // the one that the call is bound to
  bool returns_double_ = false;
  bool is_first_run_ = false;  // since `prepare`; later ones may be timed
  std::vector<std::vector<void*>> pointer_lists_;
  std::vector<ConjugatedCopy> copies_;
  std::map<void*, Oddities> oddities_;
};

}  // namespace ksweep::plugin

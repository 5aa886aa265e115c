#pragma once

#include <map>

#include "common/blas_batch.hpp"
#include "common/foreign_call.hpp"
#include "cpu_blas/cpu_library.hpp"

namespace ksweep::plugin {

// A call of a library's routine, through CBLAS or its Fortran symbol.
class RoutineCall {
 public:
  // For a strided batch or one of pointers, `entry` is the batched function.
  void prepare(const BlasRoutine& routine, const CpuLibrary::Entry& entry, const Call& call,
               BatchForm form = BatchForm::single);
  void run(const Call& call);

 private:
  bool returns_unlike_c(const BlasRoutine& routine, void* function);
  bool takes_order(const BlasRoutine& routine);
  void set_arguments(const Call& call, int64_t member);
  void add(const BlasArgument& argument, bool by_address);
  void add(BlasFlag flag, bool by_address);
  void add(int64_t integer, bool by_address);
  void add(const BlasScalar& scalar, bool by_address);
  void add(const ksweep_operand* operand, bool by_address);
  void invoke(const Call& call);

  BlasCall blas_;
  ForeignCall call_;
  std::vector<const char*> names_;  // of its arguments
  CpuLibrary::Entry entry_;
  BatchForm form_ = BatchForm::single;
  int64_t members_ = 1;
  int64_t member_ = 0;  // the one that the arguments are for
  bool takes_order_ = false;
  int flag_count_ = 0;
  const ksweep_operand* returned_ = nullptr;
  std::vector<std::vector<void*>> pointer_lists_;
  bool is_widened_ = false;  // the routine returns a double for a float
  std::map<void*, bool> is_unlike_c_;
  std::map<void*, bool> takes_order_first_;
  std::vector<const ksweep_operand*> conjugated_;
};

}  // namespace ksweep::plugin

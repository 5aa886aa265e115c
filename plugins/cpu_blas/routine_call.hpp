#pragma once

#include <map>

#include "common/blas_call.hpp"
#include "common/foreign_call.hpp"
#include "cpu_blas/cpu_library.hpp"

namespace ksweep::plugin {

// One call of a library's routine, through CBLAS or its Fortran symbol.
class RoutineCall {
 public:
  void prepare(const BlasRoutine& routine, const CpuLibrary::Entry& entry, const Call& call);
  void run(const Call& call);

 private:
  bool returns_unlike_c(const BlasRoutine& routine, void* function);
  void add(BlasFlag flag);
  void add(int64_t integer);
  void add(const BlasScalar& scalar);
  void add(const ksweep_operand* operand);

  BlasCall blas_;
  ForeignCall call_;
  std::vector<const char*> names_;  // of its arguments
  bool is_fortran_ = false;
  int flag_count_ = 0;
  const ksweep_operand* returned_ = nullptr;
  bool is_widened_ = false;  // the routine returns a double for a float
  std::map<void*, bool> is_unlike_c_;
  std::vector<const ksweep_operand*> conjugated_;
};

}  // namespace ksweep::plugin

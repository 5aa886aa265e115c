#pragma once

#include "common/blas_batch.hpp"
#include "common/foreign_call.hpp"
#include "hip_blas/hip_device.hpp"
#include "hip_blas/vendor_dialect.hpp"

namespace ksweep::plugin {

// A routine of hipBLAS or cuBLAS with its batched functions, each of which may be null.
struct VendorRoutine {
  VendorRoutine(const Dialect& dialect, const BlasRoutine& standard);

  BatchSupport batches() const { return {strided != nullptr, pointers != nullptr}; }
  // For Backend::composition.
  std::string composition(const Call& call) const;

  const BlasRoutine* routine;
  void* plain;
  void* strided = nullptr;
  void* pointers = nullptr;
};

// A call of such a routine, for one problem or a batch.
class VendorRoutineCall {
 public:
  explicit VendorRoutineCall(const Dialect& dialect);

  void prepare(void* handle, const VendorRoutine& routine, const Call& call);
  void run(const Call& call);

 private:
  void set_arguments(int64_t member);
  void add(const BlasArgument& argument, int64_t member);
  void list_members();
  void invoke();

  const Dialect* dialect_;
  int (*set_pointer_mode_)(void*, int);
  void* handle_ = nullptr;
  const VendorRoutine* routine_ = nullptr;
  BatchForm form_ = BatchForm::single;
  int64_t members_ = 1;
  BlasCall blas_;
  std::vector<BlasArgument> arguments_;
  std::vector<const ksweep_operand*> conjugated_;
  std::vector<int32_t> indices_;  // the results of iamax and iamin
  DeviceTable pointers_;          // to the members of each operand in turn
  int64_t lists_passed_ = 0;
  ForeignCall call_;
};

}  // namespace ksweep::plugin

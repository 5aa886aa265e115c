#pragma once

#include "common/library_call.hpp"
#include "hip_blas/hip_device.hpp"
#include "hip_blas/vendor_dialect.hpp"

namespace ksweep::plugin {

Convention convention_of(const Dialect& dialect);

// A routine of hipBLAS or cuBLAS with its batched functions.
struct VendorRoutine : BatchFunctions {
  VendorRoutine(const Dialect& dialect, const Signature& standard);

  // For Backend::composition.
  std::string composition(const Call& call) const;

  const Signature* routine;
};

// A call of such a routine, for one problem or a batch.
class VendorRoutineCall {
 public:
  explicit VendorRoutineCall(const Dialect& dialect);

  void prepare(void* handle, const VendorRoutine& routine, const Call& call);
  void run(const Call& call);

 private:
  const void* address_of(const PassedArgument& argument, int64_t member);
  void bind(int64_t member);
  void list_members();
  void invoke();

  const Dialect* dialect_;
  int (*set_pointer_mode_)(void*, int);
  void* handle_ = nullptr;
  const VendorRoutine* routine_ = nullptr;
  BatchForm form_ = BatchForm::single;
  int64_t members_ = 1;
  BlasCall blas_;
  ArgumentList arguments_;
  std::vector<int32_t> indices_;  // the results of iamax and iamin
  DeviceTable pointers_;          // to the members of each operand in turn
  int64_t lists_passed_ = 0;
  LibraryCall call_{[this](const PassedArgument& argument, int64_t member) { return address_of(argument, member); }};
};

}  // namespace ksweep::plugin

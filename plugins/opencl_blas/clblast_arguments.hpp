#pragma once

#include "common/blas_batch.hpp"
#include "common/foreign_call.hpp"
#include "opencl_blas/opencl_device.hpp"

namespace ksweep::plugin {

// Adds arguments to a call as CLBlast takes them, and keeps what they point to.
class ClBlastArguments {
 public:
  // A function whose name ends in plain "Batched" takes lists of scalars and offsets, of `list_length` each. For any
  // other that is 0, and operands start at `member`.
  ClBlastArguments(ForeignCall& call, int64_t list_length, int64_t member)
      : call_(&call), list_length_(list_length), member_(member) {}

  void add(const BlasArgument& argument);

 private:
  void add(BlasFlag flag) { call_->add_integer(static_cast<int>(flag)); }
  void add(int64_t integer) { call_->add_integer(integer); }
  void add(const BlasScalar& scalar);
  void add(const ksweep_operand* operand);

  ForeignCall* call_;
  int64_t list_length_;
  int64_t member_;
  std::vector<cl::Buffer> views_;
  std::vector<std::vector<size_t>> offsets_;
  std::vector<std::vector<std::byte>> scalars_;
};

}  // namespace ksweep::plugin

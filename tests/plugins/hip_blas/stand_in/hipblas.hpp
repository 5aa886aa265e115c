#pragma once

#include "call.hpp"

namespace stand_in {

enum class Form { single, pointers, strided };

// With hipDataType and hipblasComputeType_t. With STAND_IN_FLUSHES it flushes 16-bit subnormals, as gfx90a does.
void gemm_ex(Call& call, Form form);

// An array of a routine, and those of the other members of its batch.
class Array {
 public:
  Array(Call& call, Form form) : form_(form), start_(call.device()) {}
  void read_stride(Call& call, size_t element_bytes) {
    if (form_ == Form::strided) stride_bytes_ = call.wide() * static_cast<int64_t>(element_bytes);
  }
  char* operator[](int member) const {
    if (form_ != Form::pointers) return start_ + member * stride_bytes_;
    require(is_device_memory(start_, (member + 1) * sizeof(char*)), "a batch needs a pointer for each member");
    return reinterpret_cast<char**>(start_)[member];
  }

 private:
  Form form_;
  char* start_;
  int64_t stride_bytes_ = 0;
};

}  // namespace stand_in

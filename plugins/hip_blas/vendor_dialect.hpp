#pragma once

#include "common/blas_call.hpp"
#include "common/shared_library.hpp"

namespace ksweep::plugin {

// How hipBLAS and cuBLAS differ. Both are column-major, and take a handle first and scalars by address.
class Dialect {
 public:
  // Throws Error if the library is neither.
  explicit Dialect(const SharedLibrary& library);

  bool is_cublas() const { return is_cublas_; }
  const std::string& path() const { return library_.path(); }
  std::string description(void* handle) const;

  // `function` is as in "sgemm". The revised form, ending in _v2, is taken where it is the current one.
  std::string name_of(std::string function) const;
  void* symbol(const std::string& function) const { return library_.own_symbol(name_of(function)); }
  template <class Signature>
  Signature* function(const std::string& name) const {
    return reinterpret_cast<Signature*>(symbol(name));
  }

  int code_of(BlasFlag flag) const;
  // It has a separate output, except in hipBLAS before version 2.
  bool trmm_has_output() const { return trmm_has_output_; }

  // For gemmEx, whose types hipBLAS numbered in another way before version 2.
  bool has_mixed_gemm() const { return trmm_has_output() && symbol("gemmEx") != nullptr; }
  static int data_code_of(ksweep_type type);
  int compute_code_of(ksweep_type type) const;
  int default_algorithm() const { return is_cublas_ ? -1 : 160; }

 private:
  SharedLibrary library_;
  bool is_cublas_;
  bool trmm_has_output_;
};

}  // namespace ksweep::plugin

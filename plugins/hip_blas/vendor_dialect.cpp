#include "hip_blas/vendor_dialect.hpp"

#include <fmt/format.h>

#include <cctype>

#include "common/convention.hpp"
#include "hip_blas/vendor_library.hpp"
#include "ksweep/element_type.hpp"

namespace ksweep::plugin {

Dialect::Dialect(const SharedLibrary& library)
    : library_(library),
      is_cublas_(library.own_symbol("cublasCreate_v2") != nullptr),
      trmm_has_output_(is_cublas_ || !is_before_rocm(library, 6, 2)) {
  if (symbol("create") == nullptr) throw Error(KSWEEP_UNSUPPORTED, library.path() + " is neither hipBLAS nor cuBLAS");
}

std::string Dialect::name_of(std::string function) const {
  function[0] = static_cast<char>(std::toupper(function[0]));
  const auto name = (is_cublas_ ? "cublas" : "hipblas") + function;
  const bool may_be_revised = is_cublas_ || function.ends_with("Ex");
  return may_be_revised && library_.own_symbol(name + "_v2") != nullptr ? name + "_v2" : name;
}

int Dialect::code_of(BlasFlag flag) const {
  return (is_cublas_ ? conventions::cublas : conventions::hipblas).number_of(flag);
}

// cudaDataType, which hipDataType copies.
int Dialect::data_code_of(ksweep_type type) {
  switch (type) {
    case KSWEEP_TYPE_F32: return 0;
    case KSWEEP_TYPE_F16: return 2;
    case KSWEEP_TYPE_I8: return 3;
    case KSWEEP_TYPE_I32: return 10;
    case KSWEEP_TYPE_BF16: return 14;
    default: throw UnsupportedType(element_type(type), "gemmEx");
  }
}

int Dialect::compute_code_of(ksweep_type type) const {
  switch (type) {
    case KSWEEP_TYPE_F16: return is_cublas_ ? 64 : 0;
    case KSWEEP_TYPE_I32: return is_cublas_ ? 72 : 9;
    case KSWEEP_TYPE_F32: return is_cublas_ ? 68 : 2;
    default: throw UnsupportedType(element_type(type), "gemmEx");
  }
}

std::string Dialect::description(void* handle) const {
  int version = 0;
  if (is_cublas_) function<int(void*, int*)>("getVersion")(handle, &version);
  const auto number = is_cublas_ ? fmt::format("{}.{}.{}", version / 10000, version / 100 % 100, version % 100)
                                 : file_version(library_);
  return fmt::format("{} {}{}[{}]{}", is_cublas_ ? "cuBLAS" : "hipBLAS", number, number.empty() ? "" : " ", path(),
                     library_behind(library_, "rocBLAS"));
}

}  // namespace ksweep::plugin

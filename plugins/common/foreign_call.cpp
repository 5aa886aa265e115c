#include "common/foreign_call.hpp"

#include <algorithm>
#include <stdexcept>

#include "ksweep/element_type.hpp"

namespace ksweep::plugin {
namespace {

ffi_type* foreign_type(ksweep_type type) {
  switch (type) {
    case KSWEEP_TYPE_F32: return &ffi_type_float;
    case KSWEEP_TYPE_F64: return &ffi_type_double;
    case KSWEEP_TYPE_C32: return &ffi_type_complex_float;
    case KSWEEP_TYPE_C64: return &ffi_type_complex_double;
    case KSWEEP_TYPE_I32: return &ffi_type_sint32;
    case KSWEEP_TYPE_I64: return &ffi_type_sint64;
    case 0: return &ffi_type_void;
    default: throw UnsupportedType(element_type(type), "a call through libffi");
  }
}

}  // namespace

void ForeignCall::add_number(ksweep_type type, std::complex<double> value) {
  switch (type) {
    case KSWEEP_TYPE_F32: return add(foreign_type(type), static_cast<float>(value.real()));
    case KSWEEP_TYPE_F64: return add(foreign_type(type), value.real());
    case KSWEEP_TYPE_C32: return add(foreign_type(type), std::complex<float>(value));
    case KSWEEP_TYPE_C64: return add(foreign_type(type), value);
    default: break;
  }
  // C takes any other type as an integer that holds its bits.
  int64_t bits = 0;
  element_type(type).write(value, &bits);
  add_integer(bits);
}

void ForeignCall::pass_by_address() {
  const size_t last = count_ - 1;
  pointers_.at(last) = values_.at(last).data();
  types_.at(last) = &ffi_type_pointer;
  addresses_.at(last) = &pointers_.at(last);
}

void ForeignCall::finish(void* function, ksweep_type result) {
  function_ = reinterpret_cast<void (*)()>(function);
  std::copy_n(values_.begin(), count_, given_.begin());
  if (ffi_prep_cif(&interface_, FFI_DEFAULT_ABI, count_, foreign_type(result), types_.data()) != FFI_OK) {
    throw std::runtime_error("libffi cannot make this call");
  }
}

std::optional<size_t> ForeignCall::changed_argument() const {
  // One comparison, as it may be timed with the call.
  if (std::memcmp(values_.data(), given_.data(), count_ * sizeof(Slot)) == 0) return std::nullopt;
  return std::ranges::mismatch(values_, given_).in1 - values_.begin();
}

}  // namespace ksweep::plugin

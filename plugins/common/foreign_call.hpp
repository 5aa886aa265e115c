#pragma once

#include <ffi.h>

#include <array>
#include <complex>
#include <cstdint>
#include <cstring>
#include <optional>

#include "common/stale_stack.hpp"
#include "ksweep/plugin.h"

namespace ksweep::plugin {

// A call of a C function whose signature is only known at run time. It is put together once, and may be made often.
class ForeignCall {
 public:
  ForeignCall() = default;
  ForeignCall(const ForeignCall&) = delete;
  ForeignCall& operator=(const ForeignCall&) = delete;

  void clear() { count_ = 0; }
  // As 64 bits, which a callee that expects 32 reads correctly too on the little-endian 64-bit machines that we run on.
  void add_integer(int64_t value) { add(&ffi_type_sint64, value); }
  void add_pointer(const void* value) { add(&ffi_type_pointer, value); }
  void add_number(ksweep_type type, std::complex<double> value);
  // Passes the address of the last argument in its place.
  void pass_by_address();

  // `result` is a type from plugin.h, or 0 for void.
  void finish(void* function, ksweep_type result);
  void invoke() { ffi_call(&interface_, function_, result_.data(), addresses_.data()); }
  void invoke_on_stack_of(uint32_t word) {
    call_on_filled_stack(word, interface_, function_, result_.data(), addresses_.data());
  }
  // The place of an argument that the function took by address, and has changed.
  std::optional<size_t> changed_argument() const;
  const void* result() const { return result_.data(); }
  int64_t integer_result() const { return result_[0]; }

 private:
  static constexpr size_t most_arguments = 40;
  using Slot = std::array<int64_t, 2>;

  template <class Value>
  void add(ffi_type* type, const Value& value) {
    static_assert(sizeof value <= sizeof(Slot));
    std::memcpy(values_.at(count_).data(), &value, sizeof value);
    types_.at(count_) = type;
    addresses_.at(count_) = values_.at(count_).data();
    ++count_;
  }

  size_t count_ = 0;
  alignas(16) std::array<Slot, most_arguments> values_{};
  std::array<Slot, most_arguments> given_{};
  std::array<void*, most_arguments> pointers_{};
  std::array<ffi_type*, most_arguments> types_{};
  std::array<void*, most_arguments> addresses_{};
  alignas(16) Slot result_{};
  ffi_cif interface_{};
  void (*function_)() = nullptr;
};

}  // namespace ksweep::plugin

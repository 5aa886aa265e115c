// A routine that uses a variable which it has not set gets whatever earlier calls left on the stack, and so fails by
// chance. With chosen contents there, it does the same in every run.
#pragma once

#include <ffi.h>

#include <cstddef>
#include <cstdint>

namespace ksweep::plugin {

inline constexpr size_t stale_stack_bytes = 4096;
// NaN in single and in double precision, and a huge integer.
inline constexpr uint32_t harmful_stack_word = 0x7FF87FF8;

// As ffi_call, but the start of the function's stack is full of `word`.
void call_on_filled_stack(uint32_t word, ffi_cif& interface, void (*function)(), void* result, void** arguments);

}  // namespace ksweep::plugin

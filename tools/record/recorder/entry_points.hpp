// Functions that take any arguments and return any number, so that a call can be passed on without knowing its type.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace ksweep::recording {

// On x86-64 and aarch64, floating-point arguments have registers of their own. Every other one takes the next 64-bit
// word: first in registers, and then on the stack.
#ifdef __x86_64__
inline constexpr size_t register_words = 6;
#else
inline constexpr size_t register_words = 8;
#endif

// The arguments of a call. Afterwards, the first two of each kind hold its result.
struct Registers {
  std::array<uint64_t, 8> words;
  std::array<double, 8> floats;  // a float is the low half of one
};

inline constexpr size_t entry_point_count = size_t{1} << 16U;

// A function that calls ksweep_on_call with this number, and returns what that leaves in the registers.
const void* entry_point(size_t number);

extern "C" {
[[gnu::visibility("hidden")]] void ksweep_on_call(uint32_t number, Registers& registers, const uint64_t* stack,
                                                  uintptr_t caller);
// Calls the function with the registers and the first `pairs` pairs of words on the stack.
[[gnu::visibility("hidden")]] void ksweep_pass_on(void* function, Registers& registers, const uint64_t* stack,
                                                  size_t pairs);
}

}  // namespace ksweep::recording

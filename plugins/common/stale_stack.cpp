#include "common/stale_stack.hpp"

#include <array>

namespace ksweep::plugin {

#ifdef __x86_64__

// libffi leaves addresses on the stack, which differ from process to process. So the filling comes between it and the
// function, in code that touches no argument. r10 points to the function's address and the word.
extern "C" void ksweep_fill_stack_and_jump();
static_assert(stale_stack_bytes == 4096);
__asm__(R"(
  .pushsection .text
  .hidden ksweep_fill_stack_and_jump
  .globl ksweep_fill_stack_and_jump
ksweep_fill_stack_and_jump:
  movd 8(%r10), %xmm8
  pshufd $0, %xmm8, %xmm8
  mov $4096, %r11
  sub %r11, %rsp
1:
  movups %xmm8, -16(%rsp, %r11)
  sub $16, %r11
  jnz 1b
  add $4096, %rsp
  jmp *(%r10)
  .popsection
)");

void call_on_filled_stack(uint32_t word, ffi_cif& interface, void (*function)(), void* result, void** arguments) {
  struct {
    void (*function)();
    uint32_t word;
  } target{function, word};
  ffi_call_go(&interface, ksweep_fill_stack_and_jump, result, arguments, &target);  // it passes the last in r10
}

#else

namespace {

[[gnu::noinline]] void fill_stack(uint32_t word) {
  std::array<volatile uint32_t, stale_stack_bytes / sizeof word> stack;  // NOLINT(*-member-init): it is filled at once
  for (auto& each : stack) each = word;
}

}  // namespace

void call_on_filled_stack(uint32_t word, ffi_cif& interface, void (*function)(), void* result, void** arguments) {
  fill_stack(word);
  ffi_call(&interface, function, result, arguments);
}

#endif

}  // namespace ksweep::plugin

#include "tools/record/recorder/entry_points.hpp"

// The .cfi lines let debuggers and exceptions unwind through these functions.
#ifdef __x86_64__
asm(R"(
  .pushsection .text
  .balign 16
ksweep_entry_points:
  .set .Lnumber, 0
  .rept 65536
  endbr64
  movl $.Lnumber, %r11d
  jmp ksweep_enter
  .balign 16
  .set .Lnumber, .Lnumber + 1
  .endr

ksweep_enter:
  .cfi_startproc
  subq $136, %rsp
  .cfi_adjust_cfa_offset 136
  movq %rdi, 0(%rsp); movq %rsi, 8(%rsp); movq %rdx, 16(%rsp)
  movq %rcx, 24(%rsp); movq %r8, 32(%rsp); movq %r9, 40(%rsp)
  .irp i, 0, 1, 2, 3, 4, 5, 6, 7
  movsd %xmm\i, 64 + 8 * \i(%rsp)
  .endr
  movl %r11d, %edi; movq %rsp, %rsi; leaq 144(%rsp), %rdx; movq 136(%rsp), %rcx
  call ksweep_on_call
  movq 0(%rsp), %rax; movq 8(%rsp), %rdx; movsd 64(%rsp), %xmm0; movsd 72(%rsp), %xmm1
  addq $136, %rsp
  .cfi_adjust_cfa_offset -136
  ret
  .cfi_endproc

  .globl ksweep_entry_points, ksweep_pass_on
  .hidden ksweep_entry_points, ksweep_pass_on
ksweep_pass_on:
  .cfi_startproc
  pushq %rbp
  .cfi_adjust_cfa_offset 8
  .cfi_offset %rbp, -16
  movq %rsp, %rbp
  .cfi_def_cfa_register %rbp
  pushq %rsi; pushq %rdi
  addq %rcx, %rcx
  jz 2f
1:
  pushq -8(%rdx, %rcx, 8)
  decq %rcx
  jnz 1b
2:
  .irp i, 0, 1, 2, 3, 4, 5, 6, 7
  movsd 64 + 8 * \i(%rsi), %xmm\i
  .endr
  movq 0(%rsi), %rdi; movq 16(%rsi), %rdx; movq 24(%rsi), %rcx
  movq 32(%rsi), %r8; movq 40(%rsi), %r9; movq 8(%rsi), %rsi
  call *-16(%rbp)
  movq -8(%rbp), %rsi
  movq %rax, 0(%rsi); movq %rdx, 8(%rsi); movsd %xmm0, 64(%rsi); movsd %xmm1, 72(%rsi)
  leave
  .cfi_def_cfa %rsp, 8
  ret
  .cfi_endproc
  .popsection
)");
#else
asm(R"(
  .pushsection .text
  .balign 16
ksweep_entry_points:
  .set .Lnumber, 0
  .rept 65536
  hint 34  // bti c
  movz w16, .Lnumber
  b ksweep_enter
  .balign 16
  .set .Lnumber, .Lnumber + 1
  .endr

ksweep_enter:
  .cfi_startproc
  stp x29, x30, [sp, -144]!
  .cfi_def_cfa_offset 144
  .cfi_offset x29, -144
  .cfi_offset x30, -136
  mov x29, sp
  stp x0, x1, [sp, 16]; stp x2, x3, [sp, 32]; stp x4, x5, [sp, 48]; stp x6, x7, [sp, 64]
  stp d0, d1, [sp, 80]; stp d2, d3, [sp, 96]; stp d4, d5, [sp, 112]; stp d6, d7, [sp, 128]
  mov w0, w16; add x1, sp, 16; add x2, sp, 144; mov x3, x30
  bl ksweep_on_call
  ldp x0, x1, [sp, 16]; ldp d0, d1, [sp, 80]
  ldp x29, x30, [sp], 144
  .cfi_def_cfa_offset 0
  .cfi_restore x29
  .cfi_restore x30
  ret
  .cfi_endproc

  .globl ksweep_entry_points, ksweep_pass_on
  .hidden ksweep_entry_points, ksweep_pass_on
ksweep_pass_on:
  .cfi_startproc
  stp x29, x30, [sp, -32]!
  mov x29, sp
  .cfi_def_cfa x29, 32
  .cfi_offset x29, -32
  .cfi_offset x30, -24
  str x1, [sp, 16]
  mov x16, x0; mov x9, x1; add x2, x2, x3, lsl 4
  cbz x3, 2f
1:
  ldp x4, x5, [x2, -16]!
  stp x4, x5, [sp, -16]!
  subs x3, x3, 1
  b.ne 1b
2:
  ldp x0, x1, [x9, 0]; ldp x2, x3, [x9, 16]; ldp x4, x5, [x9, 32]; ldp x6, x7, [x9, 48]
  ldp d0, d1, [x9, 64]; ldp d2, d3, [x9, 80]; ldp d4, d5, [x9, 96]; ldp d6, d7, [x9, 112]
  blr x16
  ldr x9, [x29, 16]
  stp x0, x1, [x9, 0]; stp d0, d1, [x9, 64]
  mov sp, x29
  ldp x29, x30, [sp], 32
  .cfi_def_cfa sp, 0
  .cfi_restore x29
  .cfi_restore x30
  ret
  .cfi_endproc
  .popsection
)");
#endif

namespace ksweep::recording {

using EntryPointCode = std::array<std::byte, 16>;
extern "C" [[gnu::visibility("hidden")]] const std::array<EntryPointCode, entry_point_count> ksweep_entry_points;

const void* entry_point(size_t number) { return &ksweep_entry_points[number]; }

}  // namespace ksweep::recording

/* An extension of plugin.h with which `ksweep reproduce` and `make-ktest` write a call as a stand-alone program.
 *
 * The host writes the data, the guards and the check. The backend writes the call, as C++17 that defines
 *
 *   double run_call(const std::vector<Memory>& operands);
 *
 * It gets the operands in the order of ksweep_call.operands, leaves the results in them, and returns the seconds that
 * the call took. It may use these, which come before it:
 *
 *   struct Memory {
 *     unsigned char* buffer;  // in host memory, before the operand's offset
 *     size_t bytes;
 *     size_t margin;          // bytes of poison on each side, 4096 for a backend with device memory: copy them too
 *   };
 *   std::string kernel_source();                       // reads the kernel's file
 *   [[noreturn]] void stop(const std::string& reason);  // ends the program with a failure
 */
#ifndef KSWEEP_REPRODUCER_H
#define KSWEEP_REPRODUCER_H

#include "plugin.h"

/* NOLINTBEGIN(modernize-*): this header is C99. */
typedef struct ksweep_program {
  size_t struct_size;
  const char* code;
  const char* libraries;        /* for the linker, as in "-lOpenCL"; may be NULL */
  const char* kernel;           /* the source of the call's kernels; NULL if it only calls a library */
  const char* kernel_extension; /* of its file, as in "cl" */
  /* The flags (order, transA...) that reach the kernels as arguments. Any other must change the source. NULL ends the
   * array. */
  const char* const* run_time_flags;

  /* Since 1.2. The same call in C99, which `ksweep reproduce` prefers. With it, `code` may be NULL. Each may be NULL.
   *
   * The statements make the call, and return 3 from their function if it is refused. Each operand is an array of its
   * own name in host memory, before its offset, and a complex element is two reals. They may use the
   * standard headers, and `void *allocate(size_t bytes)` for a workspace, which the host guards if the fault needs
   * that. */
  const char* c_statements;
  const char* c_declarations; /* at file scope */
  const char* c_on_refusal;   /* further ones that catch a refusal, such as xerbla; used only if the fault is one */
  const char* c_libraries;    /* for the linker, quoted for a shell */
  const char* c_environment;  /* NAME=VALUE on each line: what the library must see when it loads */
  const char* c_integer;      /* the type of KSWEEP_TYPE_I32 operands, if that is not int */
} ksweep_program;
#define KSWEEP_PROGRAM_SIZE (offsetof(ksweep_program, c_integer) + sizeof(void*))

#define KSWEEP_REPRODUCER "ksweep.reproducer/1"
typedef struct ksweep_reproducer {
  size_t struct_size;
  /* Called after `supports`; the operands have no values. The program lives until the next call of `write`. */
  ksweep_status (*write)(void* state, const ksweep_call* call, const ksweep_program** program, ksweep_error* error);
} ksweep_reproducer;
#define KSWEEP_REPRODUCER_SIZE KSWEEP_SIZE_THROUGH(ksweep_reproducer, write)
/* NOLINTEND(modernize-*) */

#endif

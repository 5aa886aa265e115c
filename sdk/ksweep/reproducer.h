/* An extension of plugin.h with which `ksweep make-ktest` writes a call as a program that needs nothing of ksweep.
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
} ksweep_program;
#define KSWEEP_PROGRAM_SIZE (offsetof(ksweep_program, run_time_flags) + sizeof(void*))

#define KSWEEP_REPRODUCER "ksweep.reproducer/1"
typedef struct ksweep_reproducer {
  size_t struct_size;
  /* Called after `supports`; the operands have no memory. The program lives until the next call of `write`. */
  ksweep_status (*write)(void* state, const ksweep_call* call, const ksweep_program** program, ksweep_error* error);
} ksweep_reproducer;
#define KSWEEP_REPRODUCER_SIZE KSWEEP_SIZE_THROUGH(ksweep_reproducer, write)
/* NOLINTEND(modernize-*) */

#endif

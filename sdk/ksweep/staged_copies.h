/* An extension of plugin.h for a backend with device memory. On a GPU, a small case takes far less time than the waits
 * for its copies. With this extension the host moves a case's operands by calls that need not block, and waits once. */
#ifndef KSWEEP_STAGED_COPIES_H
#define KSWEEP_STAGED_COPIES_H

#include "plugin.h"

/* NOLINTBEGIN(modernize-*): this header is C99. */
#define KSWEEP_STAGED_COPIES "ksweep.staged-copies/1"
typedef struct ksweep_staged_copies {
  size_t struct_size;
  /* As in ksweep_device_memory, but it may return once `from` is no longer needed. Every later call must find the bytes
   * in the buffer. */
  ksweep_status (*upload)(void* state, ksweep_buffer* to, const void* from, size_t bytes, ksweep_error* error);
  /* As in ksweep_device_memory, but `to` may be written as late as `finish`. If the host gives up on a case
   * before that, it calls `upload` next, which must drop the downloads. */
  ksweep_status (*download)(void* state, void* to, ksweep_buffer* from, size_t bytes, ksweep_error* error);
  ksweep_status (*finish)(void* state, ksweep_error* error);
} ksweep_staged_copies;
#define KSWEEP_STAGED_COPIES_SIZE KSWEEP_SIZE_THROUGH(ksweep_staged_copies, finish)
/* NOLINTEND(modernize-*) */

#endif

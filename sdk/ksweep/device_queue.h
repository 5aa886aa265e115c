/* An extension of plugin.h with which --time keeps a GPU busy from one repetition of a call to the next.
 *
 * With the device timer alone, the device is idle when each call begins. The time then includes the wait for the
 * launch, and the clocks are not those of a device under load. With this extension the host queues many repetitions
 * behind other work, each between two marks, and waits only after the last:
 *
 *   mark, clear..., mark; then for each repetition: copy..., clear (for --cold), mark, run, mark; then read and wait
 *
 * `copy`, `clear` and `mark` add to the queue that `run` uses, which works in order, and should return at once. The
 * backend must also offer device memory and a device timer, which serves for calls that are composed or that return a
 * result by value.
 */
#ifndef KSWEEP_DEVICE_QUEUE_H
#define KSWEEP_DEVICE_QUEUE_H

#include "plugin.h"

/* NOLINTBEGIN(modernize-*): this header is C99. */
#define KSWEEP_DEVICE_QUEUE "ksweep.device-queue/1"
typedef struct ksweep_device_queue {
  size_t struct_size;
  /* These two act on the first `bytes` of buffers from `allocate`. */
  ksweep_status (*copy)(void* state, ksweep_buffer* to, ksweep_buffer* from, size_t bytes, ksweep_error* error);
  /* Writes zeros through the device's caches. */
  ksweep_status (*clear)(void* state, ksweep_buffer* buffer, size_t bytes, ksweep_error* error);
  /* Has the device note the time at which all the work before this has ended. Marks are numbered from 0 in each round.
   */
  ksweep_status (*mark)(void* state, size_t number, ksweep_error* error);
  /* Blocks until the last of `count` marks is reached, and gives the seconds from the first to each. `clock_share`
   * arrives as 1. If power or heat holds the device's clock down, it is set to the share of full speed that is left. */
  ksweep_status (*read)(void* state, double* seconds, size_t count, double* clock_share, ksweep_error* error);
} ksweep_device_queue;
#define KSWEEP_DEVICE_QUEUE_SIZE KSWEEP_SIZE_THROUGH(ksweep_device_queue, read)
/* NOLINTEND(modernize-*) */

#endif

/* sgemv on one of three devices, for runs that are cut short. Variables, which are no part of a run's identity, steer
 * it: CALLS names a file that gains a byte for each call, HOLD makes M = N = 30 wait for ever, and ROOM is the size
 * past which the host can write no file. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/example_plugin.h"

static ksweep_status run_watched(void* state, const ksweep_call* call, ksweep_error* error) {
  const int is_last = ksweep_find_argument(call, "M")->integer == 30 && ksweep_find_argument(call, "N")->integer == 30;
  const char* room = getenv("ROOM");
  FILE* calls = getenv("CALLS") != NULL ? fopen(getenv("CALLS"), "a") : NULL;
  if (calls != NULL) fputc('.', calls), fclose(calls);
  if (room != NULL) {
    const struct rlimit limit = {strtoul(room, NULL, 10), strtoul(room, NULL, 10)};
    prlimit(getppid(), RLIMIT_FSIZE, &limit, NULL);
  }
  if (getenv("HOLD") != NULL) usleep(is_last ? 50000000 : 100);
  return run(state, call, error);
}

static ksweep_status open_watched(const char* const* values, ksweep_backend* backend, ksweep_error* error) {
  static const char* const devices[] = {"device 0", "device 1", "device 2"};
  open_backend(values, backend, error);
  backend->device = devices[ksweep_default_device(3)];
  backend->run = run_watched;
  return KSWEEP_OK;
}

const ksweep_plugin* ksweep_plugin_entry(void) {
  static ksweep_plugin plugin;
  plugin = *example_entry();
  plugin.open = open_watched;
  return &plugin;
}

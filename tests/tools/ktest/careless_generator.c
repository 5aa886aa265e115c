/* A backend that writes one kernel for every gemv, and an empty one for gemm. */
#include "ksweep/reproducer.h"

static ksweep_status write_program(void* state, const ksweep_call* call, const ksweep_program** program,
                                   ksweep_error* error) {
  static ksweep_program written = {KSWEEP_PROGRAM_SIZE, "", NULL, NULL, "cl", NULL};
  (void)state;
  (void)error;
  written.kernel = strcmp(call->function, "sgemm") == 0 ? " \n" : "__kernel void gemv() {}";
  *program = &written;
  return KSWEEP_OK;
}

static const void* find_extension(void* state, const char* name) {
  static const ksweep_reproducer reproducer = {KSWEEP_REPRODUCER_SIZE, write_program};
  (void)state;
  return strcmp(name, KSWEEP_REPRODUCER) == 0 ? &reproducer : NULL;
}

static ksweep_status refuse(void* state, const ksweep_call* call, ksweep_error* error) {
  (void)state;
  return ksweep_fail(error, KSWEEP_FAILED, call->function);
}

static ksweep_status open_generator(const char* const* values, ksweep_backend* backend, ksweep_error* error) {
  static const ksweep_function all[] = {
      {KSWEEP_FUNCTION_SIZE, "sgemv"}, {KSWEEP_FUNCTION_SIZE, "dgemv"}, {KSWEEP_FUNCTION_SIZE, "sgemm"}};
  static const ksweep_function* const functions[] = {&all[0], &all[1], &all[2], NULL};
  (void)values;
  (void)error;
  *backend = (ksweep_backend){
      .struct_size = KSWEEP_BACKEND_SIZE, .functions = functions, .run = refuse, .extension = find_extension};
  return KSWEEP_OK;
}

const ksweep_plugin* ksweep_plugin_entry(void) {
  static const ksweep_plugin plugin = {
      KSWEEP_ABI_MAJOR, KSWEEP_ABI_MINOR, KSWEEP_PLUGIN_SIZE, "careless_generator", "", NULL, open_generator};
  return &plugin;
}

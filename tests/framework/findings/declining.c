/* A plugin with scopy and dcopy that takes only the sizes from LEAST to MOST. With LISTED, it says so in `accepts`. */
#include <ksweep/plugin.h>
#include <stdlib.h>
#include <string.h>

static ksweep_status supports(void* state, const ksweep_call* call, ksweep_error* error) {
  const int64_t n = ksweep_find_argument(call, "N")->integer;
  (void)state;
  if ((getenv("LEAST") != NULL && n < atoll(getenv("LEAST"))) || (getenv("MOST") != NULL && n > atoll(getenv("MOST"))))
    return ksweep_fail(error, KSWEEP_UNSUPPORTED, "no kernel for this size");
  return KSWEEP_OK;
}

static ksweep_status run(void* state, const ksweep_call* call, ksweep_error* error) {
  const ksweep_operand* x = ksweep_find_operand(call, "x");
  const ksweep_operand* y = ksweep_find_operand(call, "y");
  const int64_t bytes = call->function_index == 0 ? 4 : 8;
  (void)state, (void)error;
  for (int64_t i = 0; i < x->extents[0]; ++i) {
    memcpy((char*)y->data + bytes * (y->origin + i * y->strides[0]),
           (char*)x->data + bytes * (x->origin + i * x->strides[0]), (size_t)bytes);
  }
  return KSWEEP_OK;
}

static ksweep_status open_backend(const char* const* settings, ksweep_backend* backend, ksweep_error* error) {
  static ksweep_option size = {.struct_size = KSWEEP_OPTION_SIZE, .name = "N", .kind = KSWEEP_OPTION_STANDARD};
  static const ksweep_option* const options[] = {&size, NULL};
  static const ksweep_function scopy = {.struct_size = KSWEEP_FUNCTION_SIZE, .name = "scopy", .options = options};
  static const ksweep_function dcopy = {.struct_size = KSWEEP_FUNCTION_SIZE, .name = "dcopy", .options = options};
  static const ksweep_function* const functions[] = {&scopy, &dcopy, NULL};
  (void)settings, (void)error;
  size.accepts = getenv("LISTED");
  backend->struct_size = KSWEEP_BACKEND_SIZE;
  backend->device = "the host";
  backend->library = "plain loops";
  backend->functions = functions;
  backend->supports = supports;
  backend->run = run;
  return KSWEEP_OK;
}

const ksweep_plugin* ksweep_plugin_entry(void) {
  static const ksweep_plugin plugin = {.abi_major = KSWEEP_ABI_MAJOR,
                                       .abi_minor = KSWEEP_ABI_MINOR,
                                       .struct_size = KSWEEP_PLUGIN_SIZE,
                                       .name = "declining",
                                       .description = "declines sizes",
                                       .open = open_backend};
  return &plugin;
}

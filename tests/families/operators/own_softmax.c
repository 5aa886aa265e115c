/* A plugin of ABI 1.1 whose own `softmax` is nothing like the built-in one: it copies x to y. Its options are `rows`
 * and `columns`, or only `length` with options=other. With kind=model it has no operands, and estimates. */
#include <ksweep/plugin.h>

static int64_t elements_of(const ksweep_call* call) {
  const ksweep_argument* length = ksweep_find_argument(call, "length");
  if (length != NULL) return length->integer;
  return ksweep_find_argument(call, "rows")->integer * ksweep_find_argument(call, "columns")->integer;
}

static ksweep_status describe(void* state, const ksweep_call* call, const ksweep_operand* const** operands,
                              double* operations, ksweep_error* error) {
  static ksweep_operand x = {
      .struct_size = KSWEEP_OPERAND_SIZE, .name = "x", .type = KSWEEP_TYPE_F32, .access = KSWEEP_READ};
  static ksweep_operand y = {
      .struct_size = KSWEEP_OPERAND_SIZE, .name = "y", .type = KSWEEP_TYPE_F32, .access = KSWEEP_WRITE};
  static const ksweep_operand* const both[] = {&x, &y, NULL};
  (void)state, (void)operations, (void)error;
  x.buffer_elements = y.buffer_elements = elements_of(call);
  *operands = both;
  return KSWEEP_OK;
}

static ksweep_status run(void* state, const ksweep_call* call, ksweep_error* error) {
  (void)state, (void)error;
  if (ksweep_find_operand(call, "y") == NULL) return KSWEEP_OK;
  memcpy(ksweep_find_operand(call, "y")->data, ksweep_find_operand(call, "x")->data, elements_of(call) * sizeof(float));
  return KSWEEP_OK;
}

static ksweep_status estimate(void* state, const ksweep_call* call, double* seconds, double* metrics,
                              ksweep_error* error) {
  (void)state, (void)metrics, (void)error;
  *seconds = 1e-9 * (double)elements_of(call);
  return KSWEEP_OK;
}

static int is_model;

static const void* extension(void* state, const char* name) {
  static const ksweep_own_operands own = {KSWEEP_OWN_OPERANDS_SIZE, describe};
  static const ksweep_model model = {KSWEEP_MODEL_SIZE, NULL, estimate};
  (void)state;
  if (is_model) return strcmp(name, KSWEEP_MODEL) == 0 ? &model : NULL;
  return strcmp(name, KSWEEP_OWN_OPERANDS) == 0 ? &own : NULL;
}

static ksweep_status open_backend(const char* const* values, ksweep_backend* backend, ksweep_error* error) {
  static const ksweep_option rows = {
      KSWEEP_OPTION_SIZE, "rows", KSWEEP_OPTION_INTEGER, "1:", "1:3", "16", "rows", NULL};
  static const ksweep_option columns = {KSWEEP_OPTION_SIZE, "columns", KSWEEP_OPTION_INTEGER, "1:", "1:3", "128",
                                        "columns",          NULL};
  static const ksweep_option length = {KSWEEP_OPTION_SIZE, "length", KSWEEP_OPTION_INTEGER, "1:", "1:3", "8",
                                       "length",           NULL};
  static const ksweep_option* const same[] = {&rows, &columns, NULL};
  static const ksweep_option* const other[] = {&length, NULL};
  static ksweep_function softmax = {.struct_size = KSWEEP_FUNCTION_SIZE, .name = "softmax"};
  static const ksweep_function* const functions[] = {&softmax, NULL};
  (void)error;
  softmax.options = values[0] != NULL ? other : same;
  is_model = values[1] != NULL;
  *backend = (ksweep_backend){.struct_size = KSWEEP_BACKEND_SIZE,
                              .device = "the host",
                              .library = "a copy",
                              .functions = functions,
                              .run = run,
                              .extension = extension};
  return KSWEEP_OK;
}

const ksweep_plugin* ksweep_plugin_entry(void) {
  static const ksweep_setting options = {KSWEEP_SETTING_SIZE, "options", "other"};
  static const ksweep_setting kind = {KSWEEP_SETTING_SIZE, "kind", "model"};
  static const ksweep_setting* const settings[] = {&options, &kind, NULL};
  static const ksweep_plugin plugin = {KSWEEP_ABI_MAJOR,       KSWEEP_ABI_MINOR, KSWEEP_PLUGIN_SIZE, "own_softmax",
                                       "a softmax of its own", settings,         open_backend};
  return &plugin;
}

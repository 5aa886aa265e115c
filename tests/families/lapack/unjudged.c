/* A family with no reference, and a plugin for it that doubles a matrix. The variable FAULT names its mistake. */
#include <ksweep/family.h>

static int has(const char* fault) { return getenv("FAULT") != NULL && strcmp(getenv("FAULT"), fault) == 0; }

const ksweep_family* ksweep_family_entry(void) {
  static ksweep_family_option rows = {KSWEEP_FAMILY_OPTION_SIZE, "rows", KSWEEP_ROLE_SIZE, "2", "rows"};
  static ksweep_family_option ld = {KSWEEP_FAMILY_OPTION_SIZE, "ld", KSWEEP_ROLE_LEADING_DIMENSION, "3", "of x"};
  static ksweep_family_operand x = {KSWEEP_FAMILY_OPERAND_SIZE, "x", KSWEEP_TYPE_F64, KSWEEP_READ, "rows, 3", "ld, 1"};
  static ksweep_family_operand y = {KSWEEP_FAMILY_OPERAND_SIZE, "y", KSWEEP_TYPE_F64, KSWEEP_WRITE, "rows, 3"};
  static const ksweep_family_option* const options[] = {&rows, &ld, NULL};
  static const ksweep_family_operand* const operands[] = {&x, &y, NULL};
  static ksweep_family_function function = {KSWEEP_FAMILY_FUNCTION_SIZE, "twice", "", options, operands};
  static const ksweep_family_function* const functions[] = {&function, NULL};
  static ksweep_family family = {KSWEEP_ABI_MAJOR, KSWEEP_ABI_MINOR, KSWEEP_FAMILY_SIZE, "unjudged", functions};
  return &family;
}

static ksweep_status workspace(void* state, const ksweep_call* call, size_t* bytes, ksweep_error* error) {
  (void)state, (void)call, (void)error;
  *bytes = sizeof(double);
  return KSWEEP_OK;
}

static ksweep_status run(void* state, const ksweep_call* call, ksweep_error* error) {
  const int64_t count = 3 * ksweep_find_argument(call, "rows")->integer;
  const int64_t ld = has("padding") ? 3 : ksweep_find_argument(call, "ld")->integer;
  const int is_other = strcmp(ksweep_find_argument(call, "path")->text, "other") == 0;
  double* x = ksweep_find_operand(call, "x")->data;
  double* y = ksweep_find_operand(call, "y")->data;
  double* work = call->workspace->data;
  (void)state, (void)error;
  for (int64_t i = has("unwritten"); i < count; ++i) {
    uint64_t bits = 0;
    y[i] = 2 * x[i / 3 * ld + i % 3];
    memcpy(&bits, &y[i], sizeof bits);
    /* Either sign is right, and the rounding decides, as for an eigenvector. */
    if (has("signs") && (bits >> is_other & 1U) != 0) y[i] = -y[i];
    if (has("rounding") && is_other) y[i] *= 1 + 1e-14;
  }
  if (count == 0) return KSWEEP_OK;
  if (has("condition") && is_other) y[1] *= 1.001;
  if (has("stale") && work[0] > 1) y[2] = 0;
  if (has("input")) x[0] += 1;
  work[has("overrun")] = 0;
  return KSWEEP_OK;
}

static ksweep_status open_backend(const char* const* values, ksweep_backend* backend, ksweep_error* error) {
  static const ksweep_option path = {
      KSWEEP_OPTION_SIZE, "path", KSWEEP_OPTION_CHOICE, "usual,other", NULL, "usual", "which code runs", NULL, 1};
  static const ksweep_option* const options[] = {&path, NULL};
  static const ksweep_function function = {KSWEEP_FUNCTION_SIZE, "twice", NULL, options};
  static const ksweep_function* const functions[] = {&function, NULL};
  const ksweep_backend opened = {KSWEEP_BACKEND_SIZE, NULL, "the host", "loops", NULL,
                                 functions,           NULL, workspace,  NULL,    run};
  (void)values, (void)error;
  *backend = opened;
  return KSWEEP_OK;
}

const ksweep_plugin* ksweep_plugin_entry(void) {
  static const ksweep_plugin plugin = {
      KSWEEP_ABI_MAJOR, KSWEEP_ABI_MINOR, KSWEEP_PLUGIN_SIZE, "unjudged", "doubles a matrix", NULL, open_backend};
  return &plugin;
}

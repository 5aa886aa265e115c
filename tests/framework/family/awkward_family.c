/* A family for softmax's operands that goes wrong in the way that the variable FAMILY names. */
#include <ksweep/family.h>

static int has(const char* fault) { return getenv("FAMILY") != NULL && strcmp(getenv("FAMILY"), fault) == 0; }

static ksweep_status reference(ksweep_problem* problem, ksweep_error* error) {
  (void)problem;
  if (has("crash")) abort();
  return has("error") ? ksweep_fail(error, KSWEEP_FAILED, "no table for this size") : KSWEEP_OK;
}

const ksweep_family* ksweep_family_entry(void) {
  static ksweep_family_option rows = {KSWEEP_FAMILY_OPTION_SIZE, "rows", KSWEEP_ROLE_SIZE, "2", "rows"};
  static ksweep_family_option columns = {KSWEEP_FAMILY_OPTION_SIZE, "columns", KSWEEP_ROLE_SIZE, "3", "columns"};
  static ksweep_family_operand x = {KSWEEP_FAMILY_OPERAND_SIZE, "x", KSWEEP_TYPE_F32, KSWEEP_READ, "rows, columns"};
  static ksweep_family_operand y = {KSWEEP_FAMILY_OPERAND_SIZE, "y", KSWEEP_TYPE_F32, KSWEEP_WRITE, "rows, columns"};
  static const ksweep_family_option* const options[] = {&rows, &columns, NULL};
  static const ksweep_family_operand* const operands[] = {&x, &y, NULL};
  static ksweep_family_function function = {KSWEEP_FAMILY_FUNCTION_SIZE, "softmax", "", options, operands, reference};
  static const ksweep_family_function* const functions[] = {&function, NULL};
  static ksweep_family family = {KSWEEP_ABI_MAJOR, KSWEEP_ABI_MINOR, KSWEEP_FAMILY_SIZE, "awkward", functions};

  if (has("dies")) abort();
  if (has("version")) family.abi_major = 99;
  if (has("no-reference")) function.reference = NULL;
  if (has("both-judges")) function.check = reference;
  if (has("no-output")) y.access = KSWEEP_READ;
  if (has("typo")) x.extents = "rows, colums";
  if (has("strides")) x.strides = "1";
  if (has("type")) x.type = 77;
  if (has("role")) rows.role = 77;
  if (has("default")) rows.accepts = "5:";
  if (has("reserved")) rows.name = "draw";
  if (has("sgemm")) function.name = "sgemm";
  return &family;
}

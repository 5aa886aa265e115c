/* What softmax means. With this family loaded, any backend that lists "softmax" is checked like sgemm.
 *
 *   cc -O2 -shared -fPIC $(pkg-config --cflags ksweep) family.c -o softmax.so -lm
 *   ksweep sweep --family ./softmax.so -b BACKEND --function softmax
 */
#include <ksweep/family.h>
#include <math.h>

/* The values come as doubles. No tolerance is given, so ksweep derives one from the types and the sizes. */
static ksweep_status reference(ksweep_problem* problem, ksweep_error* error) {
  const int64_t rows = ksweep_find_argument(problem->call, "rows")->integer;
  const int64_t columns = ksweep_find_argument(problem->call, "columns")->integer;
  const double* x = ksweep_find_values(problem, "x")->input;
  double* y = ksweep_find_values(problem, "y")->output;
  (void)error;

  for (int64_t i = 0; i < rows; ++i, x += columns, y += columns) {
    double largest = x[0];
    double sum = 0;
    for (int64_t j = 0; j < columns; ++j) largest = fmax(largest, x[j]);
    for (int64_t j = 0; j < columns; ++j) sum += y[j] = exp(x[j] - largest);
    for (int64_t j = 0; j < columns; ++j) y[j] /= sum;
  }
  return KSWEEP_OK;
}

static const ksweep_family_option rows = {.struct_size = KSWEEP_FAMILY_OPTION_SIZE,
                                          .name = "rows",
                                          .role = KSWEEP_ROLE_SIZE,
                                          .default_value = "16",
                                          .help = "rows, each with a softmax of its own",
                                          .accepts = "1:",
                                          .walk = "1:9,15:17,64"};
static const ksweep_family_option columns = {.struct_size = KSWEEP_FAMILY_OPTION_SIZE,
                                             .name = "columns",
                                             .role = KSWEEP_ROLE_SIZE,
                                             .default_value = "128",
                                             .help = "elements in each row",
                                             .accepts = "1:"};
static const ksweep_family_option* const options[] = {&rows, &columns, NULL};

static const ksweep_family_operand x = {.struct_size = KSWEEP_FAMILY_OPERAND_SIZE,
                                        .name = "x",
                                        .type = KSWEEP_TYPE_F32,
                                        .access = KSWEEP_READ,
                                        .extents = "rows, columns"};
static const ksweep_family_operand y = {.struct_size = KSWEEP_FAMILY_OPERAND_SIZE,
                                        .name = "y",
                                        .type = KSWEEP_TYPE_F32,
                                        .access = KSWEEP_WRITE,
                                        .extents = "rows, columns"};
static const ksweep_family_operand* const operands[] = {&x, &y, NULL};

const ksweep_family* ksweep_family_entry(void) {
  static const ksweep_family_function softmax = {.struct_size = KSWEEP_FAMILY_FUNCTION_SIZE,
                                                 .name = "softmax",
                                                 .summary = "y = exp(x) / sum(exp(x)), along each row",
                                                 .options = options,
                                                 .operands = operands,
                                                 .reference = reference,
                                                 .operations = "4 * rows * columns"};
  static const ksweep_family_function* const functions[] = {&softmax, NULL};
  static const ksweep_family family = {.abi_major = KSWEEP_ABI_MAJOR,
                                       .abi_minor = KSWEEP_ABI_MINOR,
                                       .struct_size = KSWEEP_FAMILY_SIZE,
                                       .name = "softmax",
                                       .functions = functions};
  return &family;
}

/* A whole backend: sgemv in plain loops.
 *
 *   cc -O2 -shared -fPIC $(pkg-config --cflags ksweep) plugin.c -o minimal.so
 *   ksweep sweep -b ./minimal.so
 */
#include <ksweep/plugin.h>

/* Strides take care of the order, the leading dimension, the offsets and negative increments. */
static float* element(const ksweep_operand* operand, int64_t i, int64_t j) {
  const int64_t column = operand->rank > 1 ? j * operand->strides[1] : 0;
  return (float*)operand->data + operand->origin + i * operand->strides[0] + column;
}

/* y = alpha op(A) x + beta y. The host sends only legal calls, with every default filled in. */
static ksweep_status run(void* state, const ksweep_call* call, ksweep_error* error) {
  const ksweep_operand* a = ksweep_find_operand(call, "A");
  const ksweep_operand* x = ksweep_find_operand(call, "x");
  const ksweep_operand* y = ksweep_find_operand(call, "y");
  const int transposed = ksweep_find_argument(call, "transA")->text[0] != 'n';
  const double alpha = ksweep_find_argument(call, "alpha")->real;
  const double beta = ksweep_find_argument(call, "beta")->real;
  (void)state, (void)error;

  if (x->extents[0] == 0) return KSWEEP_OK; /* BLAS then leaves y as it is */
  for (int64_t i = 0; i < y->extents[0]; ++i) {
    /* What a zero scalar multiplies must not be read: ksweep fills it with NaN. */
    double sum = 0;
    for (int64_t j = 0; j < x->extents[0] && alpha != 0; ++j) {
      const double entry = transposed ? *element(a, j, i) : *element(a, i, j);
      sum += entry * *element(x, j, 0);
    }
    const double old = beta != 0 ? beta * *element(y, i, 0) : 0;
    *element(y, i, 0) = (float)(alpha * sum + old);
  }
  return KSWEEP_OK;
}

/* A standard function needs only its name: the host knows its options, operands and check. */
static ksweep_status open_backend(const char* const* settings, ksweep_backend* backend, ksweep_error* error) {
  static const ksweep_function sgemv = {.struct_size = KSWEEP_FUNCTION_SIZE, .name = "sgemv"};
  static const ksweep_function* const functions[] = {&sgemv, NULL};
  (void)settings, (void)error;

  backend->struct_size = KSWEEP_BACKEND_SIZE;
  backend->device = "the host";
  backend->library = "plain loops";
  backend->functions = functions;
  backend->run = run;
  return KSWEEP_OK;
}

const ksweep_plugin* ksweep_plugin_entry(void) {
  static const ksweep_plugin plugin = {.abi_major = KSWEEP_ABI_MAJOR,
                                       .abi_minor = KSWEEP_ABI_MINOR,
                                       .struct_size = KSWEEP_PLUGIN_SIZE,
                                       .name = "minimal",
                                       .description = "sgemv in plain loops",
                                       .open = open_backend};
  return &plugin;
}

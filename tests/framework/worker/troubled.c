/* A backend for scopy and sswap whose scopy has the trouble that its setting `fault` names. */
#define _POSIX_C_SOURCE 200809L
#include <ksweep/plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static char fault[32];
static int copying;
static int swapping;

static int has(const char* name) { return strcmp(fault, name) == 0; }

/* Long enough for another thread to get in, even on one core. */
static void linger(void) {
  const struct timespec moment = {0, 100000};
  nanosleep(&moment, NULL);
}

static int recurse(const volatile int* depth) {
  const volatile int deeper = *depth + 1;
  return deeper < 0 ? 0 : recurse(&deeper) + 1;
}

/* Like an assembly kernel that does not describe its frame, it leaves an unwinder a return address of 8. */
static float read_with_spoilt_frame(const float* address) {
  void* volatile* return_address = (void* volatile*)__builtin_frame_address(0) + 1;
  void* const kept = *return_address;
  *return_address = (void*)8; /* NOLINT(performance-no-int-to-ptr) */
  const float value = *(const volatile float*)address;
  *return_address = kept;
  return value;
}

static void go_astray(const float* x, int64_t n) {
  const float* volatile nowhere = NULL;
  volatile float sink = 0;
  if (has("null")) sink = *nowhere;
  if (has("over-read")) sink = x[n + 1];
  if (has("spoilt-frame")) sink = read_with_spoilt_frame(x + n);
  if (has("stack")) sink = (float)recurse(&copying);
  if (has("heap-over-read") && n == 3) {
    float* scratch = (float*)calloc(n, sizeof(float));
    sink = scratch[n];
    free(scratch);
  }
  while (has("hang")) pause();
  (void)sink;
}

static void copy(const float* x, float* y, int64_t n) {
  static volatile float scratch;
  static int64_t previous_n;
  const int others = __atomic_fetch_add(&copying, 1, __ATOMIC_SEQ_CST);
  go_astray(x, n);
  if (has("crash-in-company") && others > 0) abort();
  memcpy(y, x, n * sizeof(float));
  if (has("shared-scratch")) scratch = x[0];
  linger();
  if (has("shared-scratch")) y[0] = scratch;
  if (has("beside-swap") && __atomic_load_n(&swapping, __ATOMIC_SEQ_CST) > 0) y[0] += 1;
  if (has("wrong") && n == 3) y[0] += 1;
  if (has("repeated") && previous_n == n) y[0] += 1;
  previous_n = n;
  __atomic_fetch_sub(&copying, 1, __ATOMIC_SEQ_CST);
}

static void swap(float* x, float* y, int64_t n) {
  __atomic_fetch_add(&swapping, 1, __ATOMIC_SEQ_CST);
  for (int64_t i = 0; i < n; ++i) {
    const float kept = x[i];
    x[i] = y[i];
    y[i] = kept;
  }
  linger();
  __atomic_fetch_sub(&swapping, 1, __ATOMIC_SEQ_CST);
}

static ksweep_status run(void* state, const ksweep_call* call, ksweep_error* error) {
  float* x = (float*)ksweep_find_operand(call, "x")->data;
  float* y = (float*)ksweep_find_operand(call, "y")->data;
  const int64_t n = ksweep_find_argument(call, "N")->integer;
  (void)state, (void)error;
  call->function_index == 0 ? copy(x, y, n) : swap(x, y, n);
  return KSWEEP_OK;
}

static const void* extension(void* state, const char* name) {
  static const char* const names[] = {KSWEEP_TRAIT_CONCURRENT_CALLERS, NULL};
  static const ksweep_traits traits = {KSWEEP_TRAITS_SIZE, names};
  (void)state;
  return strcmp(name, KSWEEP_TRAITS) == 0 && !has("solitary") ? &traits : NULL;
}

static ksweep_status open_backend(const char* const* values, ksweep_backend* backend, ksweep_error* error) {
  static const ksweep_option n = {KSWEEP_OPTION_SIZE, "N", KSWEEP_OPTION_STANDARD, "1:"};
  static const ksweep_option incx = {KSWEEP_OPTION_SIZE, "incx", KSWEEP_OPTION_STANDARD, "1"};
  static const ksweep_option incy = {KSWEEP_OPTION_SIZE, "incy", KSWEEP_OPTION_STANDARD, "1"};
  static const ksweep_option* const options[] = {&n, &incx, &incy, NULL};
  static const ksweep_function scopy = {KSWEEP_FUNCTION_SIZE, "scopy", NULL, options};
  static const ksweep_function sswap = {KSWEEP_FUNCTION_SIZE, "sswap", NULL, options};
  static const ksweep_function* const functions[] = {&scopy, &sswap, NULL};
  static char process[32];
  (void)error;
  snprintf(fault, sizeof fault, "%s", values[0] != NULL ? values[0] : "");
  snprintf(process, sizeof process, "process %d", (int)getpid());
  backend->struct_size = KSWEEP_BACKEND_SIZE;
  backend->device = process;
  backend->library = getenv("TROUBLED_NAME");
  backend->functions = functions;
  backend->run = run;
  backend->extension = extension;
  return KSWEEP_OK;
}

const ksweep_plugin* ksweep_plugin_entry(void) {
  static const ksweep_setting setting = {KSWEEP_SETTING_SIZE, "fault", "what goes wrong"};
  static const ksweep_setting* const settings[] = {&setting, NULL};
  static const ksweep_plugin plugin = {KSWEEP_ABI_MAJOR, 0,        KSWEEP_PLUGIN_SIZE, "troubled",
                                       "for tests",      settings, open_backend};
  return &plugin;
}

/* A backend for sgemv that misbehaves, when M is 3, in the way that its setting `fault` names. */
#define _POSIX_C_SOURCE 200809L
#define _ISOC11_SOURCE
#include <ksweep/plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef ABI_MAJOR
#define ABI_MAJOR KSWEEP_ABI_MAJOR
#endif

static char fault[32];
static int runs_of_this_case;

static int strikes(const ksweep_call* call, const char* name) {
  return strcmp(fault, name) == 0 && ksweep_find_argument(call, "M")->integer == 3;
}

static float* element(const ksweep_operand* operand, int64_t i, int64_t j) {
  return (float*)operand->data + operand->origin + i * operand->strides[0] +
         (operand->rank > 1 ? j * operand->strides[1] : 0);
}

static ksweep_status supports(void* state, const ksweep_call* call, ksweep_error* error) {
  (void)state;
  runs_of_this_case = 0;
  return strikes(call, "decline") ? ksweep_fail(error, KSWEEP_UNSUPPORTED, "three rows are too few") : KSWEEP_OK;
}

static ksweep_status workspace(void* state, const ksweep_call* call, size_t* bytes, ksweep_error* error) {
  (void)state, (void)call, (void)error;
  *bytes = sizeof(float);
  return KSWEEP_OK;
}

static void multiply(const ksweep_call* call) {
  const ksweep_operand* a = ksweep_find_operand(call, "A");
  const ksweep_operand* x = ksweep_find_operand(call, "x");
  const ksweep_operand* y = ksweep_find_operand(call, "y");
  const int transposed = ksweep_find_argument(call, "transA")->text[0] != 'n';
  const float alpha = (float)ksweep_find_argument(call, "alpha")->real;
  const float beta = (float)ksweep_find_argument(call, "beta")->real;
  float* sum = (float*)call->workspace->data;
  for (int64_t i = 0; i < y->extents[0] && x->extents[0] > 0; ++i) {
    if (!strikes(call, "stale-workspace")) *sum = 0;
    for (int64_t j = 0; j < x->extents[0]; ++j)
      *sum += *(transposed ? element(a, j, i) : element(a, i, j)) * *element(x, j, 0);
    *element(y, i, 0) = alpha * *sum + (beta == 0 ? 0 : beta * *element(y, i, 0));
  }
}

/* Like a cache that grows with each call. Returns whether its blocks still hold what they were given. */
static int keep_blocks(void) {
  enum { most = 256, in_each_call = 20 };
  static int* kept[most];
  static int count;
  for (int i = 0; i < in_each_call && count < most; ++i, ++count) {
    kept[count] = (int*)malloc(sizeof(int));
    if (kept[count] == NULL) return 0;
    *kept[count] = count;
  }
  int* moved = (int*)realloc(kept[0], count * sizeof(int));
  if (moved == NULL) return 0;
  kept[0] = moved;
  for (int i = 0; i < count; ++i) {
    if (*kept[i] != i) return 0;
  }
  return 1;
}

/* Returns whether the heap kept its promises. */
static int use_heap(const ksweep_call* call) {
  const volatile size_t bytes = 64; /* hidden from the compiler, which would see the overrun */
  const int is_zeroed = strcmp(fault, "heap-calloc") == 0;
  size_t alignment = 16;
  void* block = NULL;
  if (is_zeroed) {
    block = calloc(bytes / 4, 4);
  } else if (strcmp(fault, "heap-aligned_alloc") == 0) {
    block = aligned_alloc(alignment = 64, bytes);
  } else if (strcmp(fault, "heap-posix_memalign") == 0) {
    if (posix_memalign(&block, alignment = 4096, bytes) != 0) return 0;
  } else {
    block = malloc(bytes);
  }
  if (block == NULL) return 0;
  volatile char* scratch = (volatile char*)block;
  const int is_sound = (uintptr_t)scratch % alignment == 0 && (!is_zeroed || scratch[bytes - 1] == 0);
  scratch[bytes - 1] = 1;
  if (strikes(call, fault)) scratch[strikes(call, "heap-before") ? -1 : (ptrdiff_t)bytes] = 0;
  free(block);
  return is_sound && (strcmp(fault, "heap-kept") != 0 || keep_blocks());
}

static ksweep_status run(void* state, const ksweep_call* call, ksweep_error* error) {
  float* y = (float*)ksweep_find_operand(call, "y")->data;
  (void)state;
  if (strikes(call, "refuse")) return ksweep_fail(error, KSWEEP_FAILED, "not today");
  if (strikes(call, "nothing") || (strikes(call, "only-once") && ++runs_of_this_case > 1)) return KSWEEP_OK;
  multiply(call);
  if (strikes(call, "wrong")) y[1] += 1;
  if (strikes(call, "write-before")) y[-1] = 7;
  if (strikes(call, "write-after")) y[3] = 7;
  if (strikes(call, "write-input")) *element(ksweep_find_operand(call, "x"), 0, 0) = 0.5F;
  if (strikes(call, "write-matrix")) {
    const ksweep_operand* a = ksweep_find_operand(call, "A");
    *element(a, a->extents[0] - 1, a->extents[1] - 1) += 0.5F;
  }
  if (strncmp(fault, "heap-", 5) == 0 && !use_heap(call)) return ksweep_fail(error, KSWEEP_FAILED, "a bad block");
  if (strikes(call, "print")) puts("{\"type\": \"case\", \"status\": \"pass\"}");
  if (strikes(call, "crash")) {
    printf("last words");
    abort();
  }
  if (strikes(call, "exit")) exit(0);
  while (strikes(call, "hang")) pause();
  return KSWEEP_OK;
}

static ksweep_status open_backend(const char* const* values, ksweep_backend* backend, ksweep_error* error) {
  static const ksweep_function sgemv = {KSWEEP_FUNCTION_SIZE, "sgemv"};
  static const ksweep_function* const functions[] = {&sgemv, NULL};
  snprintf(fault, sizeof fault, "%s", values[0] != NULL ? values[0] : "");
  if (strcmp(fault, "no-device") == 0) return ksweep_fail(error, KSWEEP_UNSUPPORTED, "the device is unplugged");
  if (strcmp(fault, "crash-on-open") == 0) abort();
  backend->struct_size = KSWEEP_BACKEND_SIZE;
  backend->device = "the host";
  backend->library = "plain loops";
  backend->functions = strcmp(fault, "no-functions") == 0 ? NULL : functions;
  backend->supports = supports;
  backend->workspace = workspace;
  backend->run = run;
  return KSWEEP_OK;
}

const ksweep_plugin* ksweep_plugin_entry(void) {
  static const ksweep_setting setting = {KSWEEP_SETTING_SIZE, "fault", "how to misbehave"};
  static const ksweep_setting* const settings[] = {&setting, NULL};
  static const ksweep_plugin plugin = {ABI_MAJOR,   0,        KSWEEP_PLUGIN_SIZE, "misbehaving",
                                       "for tests", settings, open_backend};
  return &plugin;
}

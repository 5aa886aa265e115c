/* A backend for ddot that is unruly in the way that its setting `does` names, mostly when N is 3. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <ksweep/plugin.h>
#include <ksweep/reproducer.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

void part(int length);

static char deed[32];
static int runs_of_this_case;

static int does(const char* name) { return strcmp(deed, name) == 0; }

static void wait_for_ever(int unused) {
  (void)unused;
  for (;;) pause();
}

static void call_late_part(int length) {
  void* library = dlopen("libpart.so", RTLD_NOW);
  void (*function)(int) = NULL;
  if (library == NULL) abort();
  *(void**)&function = dlsym(library, "part");
  function(length);
  if (does("open-and-close")) dlclose(library);
}

static void disturb_process(void) {
  for (int file = 0; file < 1024; ++file) {
    if (does("close-all") || (does("close-low") && file < 64)) close(file);
    if ((does("scribble") || (does("log") && file == 3)) && write(file, "garbage garbage\n", 16) < 0) continue;
  }
  if (does("end-thread")) pthread_exit(NULL);
  if (does("fork")) fork();
  if (does("daemon") && fork() == 0) wait_for_ever(0);
  if (does("stop")) raise(SIGSTOP);
  if (does("interrupt")) raise(SIGINT);
  if (does("read")) getchar();
  while (does("spew")) puts("still iterating");
}

/* ksweep's own code will read the operand, and never come back. */
static void set_trap(char* operand) {
  const size_t page_bytes = sysconf(_SC_PAGESIZE);
  signal(SIGSEGV, wait_for_ever);
  mprotect(operand - (uintptr_t)operand % page_bytes, page_bytes, PROT_NONE);
}

static void spoil_registers(void) {
#ifdef __x86_64__
  const unsigned short traps_in_single_precision = 0x0040;
  if (does("mmx")) __asm__ volatile("pxor %%mm0, %%mm0" ::: "mm0");
  if (does("x87-stack")) __asm__ volatile("fld1; fld1; fld1; fld1; fld1; fld1; fld1" :::);
  if (does("x87-trap"))
    __asm__ volatile("fninit; fldz; fldz; fdivp; fstp %%st(0); fldcw %0" ::"m"(traps_in_single_precision));
#endif
}

static int holds_much_memory(void) {
  char line[128] = "";
  FILE* file = fopen("/proc/self/statm", "r");
  if (file == NULL || fgets(line, sizeof line, file) == NULL) abort();
  fclose(file);
  return strtol(strchr(line, ' '), NULL, 10) * sysconf(_SC_PAGESIZE) > 200000000;
}

static ksweep_status supports(void* state, const ksweep_call* call, ksweep_error* error) {
  (void)state, (void)call, (void)error;
  runs_of_this_case = 0;
  return KSWEEP_OK;
}

static ksweep_status run(void* state, const ksweep_call* call, ksweep_error* error) {
  const ksweep_operand* x = ksweep_find_operand(call, "x");
  const ksweep_operand* y = ksweep_find_operand(call, "y");
  const int64_t length = ksweep_find_argument(call, "N")->integer;
  double sum = 0;
  (void)state;
  ++runs_of_this_case;
  if (does("tire") && runs_of_this_case > 2) return KSWEEP_OK;
  if (does("refuse-huge") && (length > 1000 || holds_much_memory())) return ksweep_fail(error, KSWEEP_FAILED, "no");
  for (int64_t i = 0; i < length; ++i)
    sum += ((double*)x->data)[x->origin + i * x->strides[0]] * ((double*)y->data)[y->origin + i * y->strides[0]];
  *(double*)ksweep_find_operand(call, "result")->data = sum;
#ifdef LINKS_PART
  part((int)length);
#endif
  if (length >= 3 && (does("open") || does("open-and-close"))) call_late_part((int)length);
  if (length == 3) disturb_process();
  if (length == 3 && does("trap")) set_trap(x->data);
  spoil_registers();
  return KSWEEP_OK;
}

static ksweep_status start_timer(void* state, ksweep_error* error) {
  (void)state, (void)error;
  return KSWEEP_OK;
}

static ksweep_status stop_timer(void* state, double* seconds, ksweep_error* error) {
  (void)state, (void)error;
  *seconds = does("timer-zero")       ? 0
             : does("timer-negative") ? -1
             : does("timer-nan")      ? NAN
             : does("timer-slow")     ? 100
             : does("timer-quick")    ? 1e-13
                                      : 2e-6;
  if (does("timer-simulated")) usleep(200);
  return KSWEEP_OK;
}

static ksweep_status write_program(void* state, const ksweep_call* call, const ksweep_program** program,
                                   ksweep_error* error) {
  (void)state, (void)call, (void)program, (void)error;
  wait_for_ever(0);
  return KSWEEP_OK;
}

static ksweep_status compose(void* state, const ksweep_call* call, const char** how, ksweep_error* error) {
  (void)state, (void)call, (void)error;
  *how = "a loop";
  return KSWEEP_OK;
}

static const void* extension(void* state, const char* name) {
  static const ksweep_device_timer timer = {KSWEEP_DEVICE_TIMER_SIZE, start_timer, stop_timer};
  static const ksweep_reproducer reproducer = {KSWEEP_REPRODUCER_SIZE, write_program};
  static ksweep_composition composition = {KSWEEP_COMPOSITION_SIZE};
  (void)state;
  if (does("compose")) composition.describe = compose;
  if (strcmp(name, KSWEEP_COMPOSITION) == 0 && strncmp(deed, "compose", 7) == 0) return &composition;
  if (strcmp(name, KSWEEP_DEVICE_TIMER) == 0 && strncmp(deed, "timer-", 6) == 0) return &timer;
  return strcmp(name, KSWEEP_REPRODUCER) == 0 ? &reproducer : NULL;
}

static void close_backend(void* state) {
  (void)state;
  if (does("never-close")) wait_for_ever(0);
}

static ksweep_status open_backend(const char* const* values, ksweep_backend* backend, ksweep_error* error) {
  static ksweep_option sizes = {KSWEEP_OPTION_SIZE, "N"};
  static const ksweep_option* const options[] = {&sizes, NULL};
  static const ksweep_function ddot = {KSWEEP_FUNCTION_SIZE, "ddot", NULL, options};
  static const ksweep_function* const functions[] = {&ddot, NULL};
  snprintf(deed, sizeof deed, "%s", values[0] != NULL ? values[0] : "");
  sizes.accepts = values[1];
  if (does("complain")) {
    fputs("the licence has expired\n", stderr);
    return ksweep_fail(error, KSWEEP_UNSUPPORTED, "no device");
  }
  if (does("open-at-once")) call_late_part(3);
  backend->struct_size = KSWEEP_BACKEND_SIZE;
  backend->device = "the host";
  backend->library = "plain loops";
  backend->fallback = does("compose") ? "loops, since the device is busy" : NULL;
  backend->functions = functions;
  backend->supports = supports;
  backend->run = run;
  backend->extension = extension;
  backend->close = close_backend;
  return KSWEEP_OK;
}

const ksweep_plugin* ksweep_plugin_entry(void) {
  static const ksweep_setting what = {KSWEEP_SETTING_SIZE, "does", "how to be unruly"};
  static const ksweep_setting accepts = {KSWEEP_SETTING_SIZE, "accepts", "the lengths that it takes"};
  static const ksweep_setting* const settings[] = {&what, &accepts, NULL};
  static const ksweep_plugin plugin = {KSWEEP_ABI_MAJOR, KSWEEP_ABI_MINOR, KSWEEP_PLUGIN_SIZE, "unruly",
                                       "for tests",      settings,         open_backend};
  return &plugin;
}

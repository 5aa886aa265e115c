/* Breaks the one rule that the variable BROKEN names. */
#include <stdlib.h>

#include "support/example_plugin.h"

static int breaks(const char* rule) { return getenv("BROKEN") != NULL && strcmp(getenv("BROKEN"), rule) == 0; }

static int closings;

static ksweep_status supports(void* state, const ksweep_call* call, ksweep_error* error) {
  (void)state;
  if (breaks("mute-decline") && ksweep_find_argument(call, "transA")->text[0] == 't') return KSWEEP_UNSUPPORTED;
  return breaks("declines-all") ? ksweep_fail(error, KSWEEP_UNSUPPORTED, "not yet") : KSWEEP_OK;
}

static ksweep_status run_badly(void* state, const ksweep_call* call, ksweep_error* error) {
  if (breaks("late-refusal") && ksweep_find_argument(call, "incx")->integer < 0)
    return ksweep_fail(error, KSWEEP_UNSUPPORTED, "no negative increments");
  if (breaks("library-refuses") && ksweep_find_argument(call, "incx")->integer < 0) {
    error->vendor_code = -7;
    return ksweep_fail(error, KSWEEP_FAILED, "the library says no");
  }
  if (breaks("crashes") || (breaks("stale-state") && closings > 0)) abort();
  if (breaks("idle") || (breaks("some-faults") && ksweep_find_argument(call, "incx")->integer < 0)) return KSWEEP_OK;
  return run(state, call, error);
}

static const void* extension(void* state, const char* name) {
  static const ksweep_device_timer timer = {KSWEEP_DEVICE_TIMER_SIZE};
  static const ksweep_device_guards guards = {KSWEEP_DEVICE_GUARDS_SIZE, KSWEEP_GUARDING_MAPPED};
  (void)state;
  if (breaks("lone-guards") && strcmp(name, KSWEEP_DEVICE_GUARDS) == 0) return &guards;
  return breaks("every-extension") || (breaks("half-extension") && strcmp(name, KSWEEP_DEVICE_TIMER) == 0) ? &timer
                                                                                                           : NULL;
}

static void close_backend(void* state) {
  (void)state;
  if (breaks("close-crashes")) abort();
  ++closings;
}

static const ksweep_option* const* options(void) {
  static ksweep_option tile = {KSWEEP_OPTION_SIZE, "tile", KSWEEP_OPTION_INTEGER, "1:64", "8,16", "8", "rows at once"};
  static const ksweep_option* list[] = {&tile, NULL, NULL};
  if (breaks("reserved-option")) tile.name = "seed";
  if (breaks("redefined-option")) tile.name = "M";
  if (breaks("misspelt-option")) tile.name = "transa", tile.kind = KSWEEP_OPTION_STANDARD;
  if (breaks("repeated-option")) list[1] = &tile;
  if (breaks("bad-default")) tile.default_value = "128";
  if (breaks("bad-walk")) tile.walk = "8,65";
  if (breaks("bad-list")) tile.walk = "8;16";
  return list;
}

static ksweep_status open_badly(const char* const* values, ksweep_backend* backend, ksweep_error* error) {
  static ksweep_function function = {KSWEEP_FUNCTION_SIZE, "sgemv"};
  static const ksweep_function* const functions[] = {&function, NULL};
  if (breaks("mute-open")) return KSWEEP_FAILED;
  if (breaks("unavailable")) return ksweep_fail(error, KSWEEP_UNSUPPORTED, "no device");
  if (breaks("opens-once") && closings > 1) return ksweep_fail(error, KSWEEP_FAILED, "already initialised");
  if (breaks("bad-setting") && values[0] != NULL) exit(3);
  if (breaks("padded-size")) function.struct_size = sizeof function;
  if (breaks("family-name")) function.name = "gemv";
  if (breaks("unknown-function")) function.name = "sgemvv";
  function.options = options();
  open_backend(values, backend, error);
  backend->functions = functions;
  backend->supports = supports;
  backend->run = breaks("no-run") ? NULL : run_badly;
  backend->extension = extension;
  backend->close = close_backend;
  if (breaks("no-size")) backend->struct_size = 0;
  return KSWEEP_OK;
}

const ksweep_plugin* ksweep_plugin_entry(void) {
  static ksweep_setting setting = {KSWEEP_SETTING_SIZE, "device", "which one"};
  static const ksweep_setting* const settings[] = {&setting, NULL};
  static ksweep_plugin plugin;
  plugin = *example_entry();
  plugin.settings = settings;
  plugin.open = open_badly;
  if (breaks("reserved-setting")) setting.key = "label";
  if (breaks("version")) plugin.abi_major = 2;
  return breaks("no-descriptor") ? NULL : &plugin;
}

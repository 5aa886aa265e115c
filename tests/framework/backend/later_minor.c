/* A plugin as a later minor version of the ABI might build it: every struct is longer, and it has extensions and traits
 * that this host has never heard of. What the host does not know is filled with bytes that would crash it. */
#include "support/example_plugin.h"

#define LONGER(type)      \
  struct {                \
    type known;           \
    uint64_t unknown[40]; \
  }
#define EXTEND(item) ((item).known.struct_size = sizeof(item), memset((item).unknown, 0xA5, sizeof(item).unknown))

static const void* extension(void* state, const char* name) {
  static const char* const names[] = {"rounds-towards-the-moon", KSWEEP_TRAIT_ANY_TIE, NULL};
  static LONGER(ksweep_traits) traits = {{0, names}};
  (void)state;
  EXTEND(traits);
  if (strcmp(name, "ksweep.device-memory/2") == 0 || strcmp(name, "example.org/power-meter/1") == 0)
    return traits.unknown;
  return strcmp(name, KSWEEP_TRAITS) == 0 ? &traits : NULL;
}

static ksweep_status open_later(const char* const* values, ksweep_backend* backend, ksweep_error* error) {
  static LONGER(ksweep_option) option = {{0, "incx", KSWEEP_OPTION_STANDARD, "1:"}};
  static const ksweep_option* const options[] = {&option.known, NULL};
  static LONGER(ksweep_function) function = {{0, "sgemv", NULL, options}};
  static const ksweep_function* const functions[] = {&function.known, NULL};
  EXTEND(option);
  EXTEND(function);
  memset(backend + 1, 0xA5, KSWEEP_BACKEND_ROOM - sizeof *backend);
  open_backend(values, backend, error);
  backend->struct_size = KSWEEP_BACKEND_ROOM;
  backend->functions = functions;
  backend->extension = extension;
  if (values[0] != NULL) backend->device = "the chosen device";
  return KSWEEP_OK;
}

const ksweep_plugin* ksweep_plugin_entry(void) {
  static LONGER(ksweep_setting) setting = {{0, "device", "which one"}};
  static const ksweep_setting* const settings[] = {&setting.known, NULL};
  static LONGER(ksweep_plugin) plugin;
  plugin.known = *example_entry();
  plugin.known.abi_minor = 99;
  plugin.known.settings = settings;
  plugin.known.open = open_later;
  EXTEND(setting);
  EXTEND(plugin);
  return &plugin.known;
}

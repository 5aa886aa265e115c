/* The plugin that the variable INNER names, with the one trait in TRAIT in place of its own. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "ksweep/plugin.h"

static const ksweep_plugin* inner;
static const void* (*inner_extension)(void*, const char*);

static const void* extension(void* state, const char* name) {
  static const char* names[2];
  static const ksweep_traits traits = {KSWEEP_TRAITS_SIZE, names};
  names[0] = getenv("TRAIT");
  return strcmp(name, KSWEEP_TRAITS) == 0 ? &traits : inner_extension(state, name);
}

static ksweep_status open_inner(const char* const* values, ksweep_backend* backend, ksweep_error* error) {
  const ksweep_status status = inner->open(values, backend, error);
  inner_extension = backend->extension;
  backend->extension = extension;
  return status;
}

const ksweep_plugin* ksweep_plugin_entry(void) {
  static ksweep_plugin plugin;
  const ksweep_plugin* (*entry)(void) = NULL;
  *(void**)&entry = dlsym(dlopen(getenv("INNER"), RTLD_NOW), "ksweep_plugin_entry");
  inner = entry();
  plugin = *inner;
  plugin.open = open_inner;
  return &plugin;
}

/* The minimal example, with its entry point renamed, for plugins that alter it. */
#include <ksweep/plugin.h>

#define ksweep_plugin_entry example_entry
#include "../../examples/minimal_plugin/plugin.c" /* NOLINT(bugprone-suspicious-include) */
#undef ksweep_plugin_entry

/* An extension of plugin.h with which one -b stands for several backends, as `-b cpu_blas:kernels=all` does.
 *
 * If the value of a setting is "all", the host opens the backend and asks it for the values that this stands for. It
 * then opens one backend for each. It leaves out those whose `open` returns KSWEEP_INVALID, so the list may hold values
 * that turn out not to exist. Without this extension, "all" is a value like any other.
 */
#ifndef KSWEEP_VARIANTS_H
#define KSWEEP_VARIANTS_H

#include "plugin.h"

/* NOLINTBEGIN(modernize-*): this header is C99. */
#define KSWEEP_VARIANTS "ksweep.variants/1"
typedef struct ksweep_variants {
  size_t struct_size;
  /* The array lives until `close`, and NULL ends it. NULL if "all" is an ordinary value of this setting. */
  const char* const* (*values)(void* state, const char* key);
} ksweep_variants;
#define KSWEEP_VARIANTS_SIZE KSWEEP_SIZE_THROUGH(ksweep_variants, values)
/* NOLINTEND(modernize-*) */

#endif

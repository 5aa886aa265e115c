/* An extension of plugin.h, since 1.2, for a plugin that has no code for any particular function, such as one that runs
 * a user's script. The host tells it what each function that it listed is like, and it then says what it accepts.
 *
 * Every function that such a plugin lists must be a standard one, or one of a loaded family.
 */
#ifndef KSWEEP_TAILORING_H
#define KSWEEP_TAILORING_H

#include "plugin.h"

/* NOLINTBEGIN(modernize-*): this header is C99. */

/* How an option reaches the code that computes. */
typedef int32_t ksweep_option_effect;
enum {
  KSWEEP_EFFECT_ARGUMENT = 0, /* the code must know its value, as with alpha */
  KSWEEP_EFFECT_EXTENTS = 1,  /* it shows in the operands' extents; a tensor's strides count here too */
  KSWEEP_EFFECT_LEADING_DIMENSION = 2,
  KSWEEP_EFFECT_OFFSET = 3,
  KSWEEP_EFFECT_INCREMENT = 4,
  KSWEEP_EFFECT_HINT = 5, /* the code may ignore it */
  KSWEEP_EFFECT_NONE = 6  /* it is for the host, as data is, or follows from other options */
};

typedef struct ksweep_standard_option {
  size_t struct_size;
  const char* name;
  ksweep_option_kind kind;
  ksweep_option_effect effect;
  const char* default_value; /* NULL if it follows from other options */
  int32_t is_opt_in;         /* it keeps its default unless the plugin lists it */
  int32_t is_varied;         /* a sweep has other values for it, once it is listed */
} ksweep_standard_option;
#define KSWEEP_STANDARD_OPTION_SIZE KSWEEP_SIZE_THROUGH(ksweep_standard_option, is_varied)

typedef struct ksweep_outline {
  size_t struct_size;
  size_t function_index; /* its place in ksweep_backend.functions */
  const ksweep_standard_option* const* options;
  /* Calls without memory: the default one, and each legal one that differs from it in one choice. */
  const ksweep_call* const* examples;
} ksweep_outline;
#define KSWEEP_OUTLINE_SIZE (offsetof(ksweep_outline, examples) + sizeof(void*))

#define KSWEEP_TAILORING "ksweep.tailoring/1"
typedef struct ksweep_tailoring {
  size_t struct_size;
  /* Called once for each function, after `open`. `options` replaces the function's list. `limits` is NULL, or a phrase
   * such as "alpha = 1, contiguous operands", and every run of the function then says that it was tested with only
   * those. Both live until the next call. A failure is bad usage. */
  ksweep_status (*tailor)(void* state, const ksweep_outline* outline, const ksweep_option* const** options,
                          const char** limits, ksweep_error* error);
} ksweep_tailoring;
#define KSWEEP_TAILORING_SIZE KSWEEP_SIZE_THROUGH(ksweep_tailoring, tailor)
/* NOLINTEND(modernize-*) */

#endif

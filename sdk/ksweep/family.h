/* The interface between ksweep and a family: a shared library that says what some functions mean. This header is its
 * specification. Growth, ownership and text are as in plugin.h.
 *
 * A family exports one symbol, `ksweep_family_entry`. A plugin may export it too, and is then its own family. Like a
 * plugin, a family is loaded in worker processes only. So it describes its options and operands as data, and its calls
 * are needed only to make inputs and to judge outputs. They may come from several threads at once.
 *
 * Expressions are written as in C, on 64-bit integers, with the functions min, max, ceil_div and round_up. They may
 * name any integer option, and compare a flag with one of its words, as in "side == left ? M : N".
 */
#ifndef KSWEEP_FAMILY_H
#define KSWEEP_FAMILY_H

/* NOLINTBEGIN(modernize-*): this header is C99. */
#include "plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Describing a function ---- */

/* What an option does to a problem. Sweeps, shrinking and the wording of findings follow from this. */
typedef int32_t ksweep_role;
enum {
  KSWEEP_ROLE_SIZE = 1,
  KSWEEP_ROLE_FLAG = 2, /* one of the words of `accepts`; a sweep takes every combination of the flags */
  KSWEEP_ROLE_REAL_SCALAR = 3,
  KSWEEP_ROLE_COMPLEX_SCALAR = 4,
  /* A stride that may be padded. Its `default_value` is an expression for the least legal value, and its `walk` lists
   * paddings beyond that. */
  KSWEEP_ROLE_LEADING_DIMENSION = 5,
  KSWEEP_ROLE_INCREMENT = 6, /* a stride of either sign */
  KSWEEP_ROLE_INTEGER = 7    /* any other integer */
};

/* Values are written as for a ksweep_option. The host adds the options data, draw and guard. */
typedef struct ksweep_family_option {
  size_t struct_size;
  const char* name;
  ksweep_role role;
  const char* default_value;
  const char* help;
  const char* accepts; /* the legal values; NULL: all, or for a size all from 0 */
  const char* walk;    /* what a sweep tries, the simplest first; NULL: the usual values for the role */
} ksweep_family_option;
#define KSWEEP_FAMILY_OPTION_SIZE KSWEEP_SIZE_THROUGH(ksweep_family_option, walk)

typedef struct ksweep_family_operand {
  size_t struct_size;
  const char* name;
  ksweep_type type;
  ksweep_access access;
  const char* extents; /* an expression for each dimension, as in "rows, columns"; NULL: a single value */
  /* Likewise, in elements; NULL: packed, with the last dimension contiguous. Elements must not overlap. */
  const char* strides;
} ksweep_family_operand;
#define KSWEEP_FAMILY_OPERAND_SIZE KSWEEP_SIZE_THROUGH(ksweep_family_operand, strides)

/* The values of one operand. Whatever its type and strides, they are packed doubles, with the last dimension
 * contiguous. A complex element takes two. */
typedef struct ksweep_values {
  size_t struct_size;
  const char* name;
  int64_t count;  /* elements */
  double* input;  /* before the call; NULL if the operand is only written */
  double* output; /* after the call; NULL if the operand is only read, and in `fill` */
  /* In `reference`, for an output: how far each element may be from the one in `output`. Each arrives as NaN, which
   * asks for the host's default. Otherwise NULL. */
  double* bound;
} ksweep_values;
#define KSWEEP_VALUES_SIZE (offsetof(ksweep_values, bound) + sizeof(void*))

/* One legal case of a function. */
typedef struct ksweep_problem {
  size_t struct_size;
  void* state;                        /* the function's */
  const ksweep_call* call;            /* its arguments, and its operands without their memory */
  const ksweep_values* const* values; /* one for each operand */
  double unit_roundoff;               /* of the compute type */
  uint64_t random;                    /* for ksweep_random_below */
  /* `check` may store its largest error here, as a multiple of what it allows. More than 1, or NaN, fails the case. */
  double error;
} ksweep_problem;
#define KSWEEP_PROBLEM_SIZE KSWEEP_SIZE_THROUGH(ksweep_problem, error)

/* From `check` only: the outputs are wrong, and the message says how. Any other failure of a family ends the run. */
enum { KSWEEP_WRONG = 6 };

/* At most one of `reference` and `check` may be given. With neither, the host checks only how a call behaves, and its
 * cases are `unchecked`. */
typedef struct ksweep_family_function {
  size_t struct_size;
  const char* name;
  const char* summary; /* one line, for `ksweep list` */
  const ksweep_family_option* const* options;
  const ksweep_family_operand* const* operands;

  /* Writes every element of every `output`, from the inputs. The host also calls it with inputs that it has moved by a
   * rounding error, to learn how sensitive each output is. */
  ksweep_status (*reference)(ksweep_problem* problem, ksweep_error* error);
  /* Judges the backend's outputs, where several answers are right. */
  ksweep_status (*check)(ksweep_problem* problem, ksweep_error* error);
  /* Changes inputs that cannot be arbitrary, such as indices. They arrive filled with the kind of values that the
   * option `data` names, and are afterwards rounded to their types. May be NULL. */
  ksweep_status (*fill)(ksweep_problem* problem, ksweep_error* error);

  /* The rest may be NULL or 0. */
  void* state;
  const char* generic_name; /* a name for all its precisions, as gemm is for sgemm and dgemm */
  const char* legal_if;     /* an expression; a case for which it is 0 is `invalid` */
  /* An expression, for GFLOP/s, time limits and the length of a sweep's longest cases. If the reference does more work
   * than a backend, count that. Default: the number of elements, and the cases stay short. */
  const char* operations;
  /* An expression for the number of terms in the longest sum, on which the default bound depends. Default: the
   * largest extent of an input, or the inputs' elements for each element of the outputs, if those are more. */
  const char* terms;
  /* The precision that the arithmetic is held to. Default: the widest of the operands', and at least single. */
  ksweep_type compute_type;
  const char* data; /* the kinds of data that a sweep uses, as in "real,exact"; default: all */
} ksweep_family_function;
#define KSWEEP_FAMILY_FUNCTION_SIZE (offsetof(ksweep_family_function, data) + sizeof(void*))

typedef struct ksweep_family {
  /* After a mismatch of major versions, only these two members may be read. */
  uint32_t abi_major;
  uint32_t abi_minor;
  size_t struct_size;
  const char* name; /* --function takes it for all the functions */
  const ksweep_family_function* const* functions;
} ksweep_family;
#define KSWEEP_FAMILY_SIZE (offsetof(ksweep_family, functions) + sizeof(void*))

/* The one exported symbol. It may be called more than once. */
__attribute__((visibility("default"))) const ksweep_family* ksweep_family_entry(void);

/* ---- For a family's calls ---- */

/* NULL if the function has no such operand. */
static inline const ksweep_values* ksweep_find_values(const ksweep_problem* problem, const char* name) {
  const ksweep_values* const* values = problem->values;
  while (*values != NULL && strcmp((*values)->name, name) != 0) ++values;
  return *values;
}

/* A number from 0 to limit - 1 that depends only on the seed, the problem and the numbers before it, so that a case can
 * be replayed. This is SplitMix64 (Steele, Lea and Flood, 2014). */
static inline uint64_t ksweep_random_below(ksweep_problem* problem, uint64_t limit) {
  uint64_t mixed = problem->random += 0x9e3779b97f4a7c15U;
  mixed = (mixed ^ (mixed >> 30U)) * 0xbf58476d1ce4e5b9U;
  mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111ebU;
  return (mixed ^ (mixed >> 31U)) % limit;
}

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif

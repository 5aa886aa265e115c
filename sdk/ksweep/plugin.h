/* The interface between ksweep and a backend. This header is its specification.
 *
 * A plugin is a shared library that exports one symbol, `ksweep_plugin_entry`. It is loaded in worker processes only,
 * so it may crash, hang or print without harming a run. Unless a trait says otherwise, every call comes from one
 * thread.
 *
 * Growth. A struct that starts with `struct_size` may gain members at its end. Set that field with the struct's
 * KSWEEP_..._SIZE macro. The reader treats members beyond it as zero, and ignores members that it does not know.
 * Arrays of such structs hold pointers and end with NULL; a NULL array is empty.
 *
 * Ownership. Nothing changes hands. What the host passes lives until the call returns (a ksweep_call: until the next
 * `supports`). What a plugin or backend points to lives until it is unloaded or closed. Text is UTF-8.
 */
#ifndef KSWEEP_PLUGIN_H
#define KSWEEP_PLUGIN_H

/* NOLINTBEGIN(modernize-*): this header is C99. */
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A host loads every plugin of its own major version, whatever the minor one. */
#define KSWEEP_ABI_MAJOR 1
#define KSWEEP_ABI_MINOR 2

/* The size of a struct up to its last member, so that padding never passes for a newer member. */
#define KSWEEP_SIZE_THROUGH(type, member) (offsetof(type, member) + sizeof(((type*)0)->member))

/* ---- Errors ---- */

typedef int32_t ksweep_status;
enum {
  KSWEEP_OK = 0,
  KSWEEP_UNSUPPORTED = 1, /* legal, but not offered here; from `open`: no such device or library */
  KSWEEP_INVALID = 2,     /* breaks a rule of a setting or option that the plugin itself defines */
  KSWEEP_FAILED = 3,
  KSWEEP_OUT_OF_MEMORY = 4, /* from `allocate` only: the case is skipped */
  /* Since 1.1: the library changed memory that only the plugin can see, such as a scalar that it takes by address. */
  KSWEEP_STRAY_WRITE = 5,
  /* Since 1.2: the plugin passed an illegal argument on purpose, and the library did not refuse it as it should. */
  KSWEEP_UNCHECKED_ARGUMENT = 6,
  /* Since 1.2, from `prepare` or `run`: the case is `unsupported` after all. It is for code that can tell only once it
   * sees the operands, such as a user's script. A library's refusal must never be reported in this way. */
  KSWEEP_DECLINED = 16
};

/* Goes with every status but KSWEEP_OK. It belongs to the host and is never NULL. */
typedef struct ksweep_error {
  int64_t vendor_code; /* the library's own code, or 0 */
  char message[4096];
} ksweep_error;

/* For `return ksweep_fail(error, KSWEEP_UNSUPPORTED, "why");`. */
static inline ksweep_status ksweep_fail(ksweep_error* error, ksweep_status status, const char* message) {
  size_t length = strlen(message);
  if (length >= sizeof error->message) length = sizeof error->message - 1;
  memcpy(error->message, message, length);
  error->message[length] = '\0';
  return status;
}

/* ---- Options ---- */

typedef int32_t ksweep_option_kind;
enum {
  KSWEEP_OPTION_STANDARD = 0, /* in a ksweep_option: narrows the function's standard option of this name */
  KSWEEP_OPTION_INTEGER = 1,
  KSWEEP_OPTION_REAL = 2,
  KSWEEP_OPTION_COMPLEX = 3,
  KSWEEP_OPTION_CHOICE = 4, /* one of a few words */
  KSWEEP_OPTION_TEXT = 5,
  KSWEEP_OPTION_INTEGER_LIST = 6
};

/* One option of a function. Values are written as on the command line: "n,t", "16,32:128:32", and "1:" or ":64"
 * for a range of accepted integers that is open at one end.
 *
 * Standard options that go beyond BLAS (batch and batching; gemm's conjA, conjB and separateD) keep their defaults
 * unless the plugin lists them. Their `walk`, if it is given, replaces the standard one. */
typedef struct ksweep_option {
  size_t struct_size;
  const char* name;
  ksweep_option_kind kind;
  /* NULL: all. Any other value of a standard option is `unsupported`, and of the plugin's own option bad usage.
   * For the plugin's own choice, these are its words. Since 1.2, "least" keeps a sweep from padding a leading
   * dimension; `supports` must still decline a padded one. */
  const char* accepts;
  /* Values that a sweep should try, such as tile sizes +-1. They add to a standard option's. NULL: for the plugin's
   * own option, every word of a choice and otherwise the default. */
  const char* walk;
  const char* default_value; /* required for the plugin's own option, like `help` */
  const char* help;
  const char* unit; /* may be NULL */
  /* Since 1.2. Nonzero if the plugin's own option is a condition of the call, such as its number of threads, which must
   * not change the result. A sweep then shares its cases among the values, and --best does not choose it. */
  int32_t is_condition;
} ksweep_option;
#define KSWEEP_OPTION_SIZE KSWEEP_SIZE_THROUGH(ksweep_option, is_condition)

/* A function that a backend offers. For a standard one, the name is enough. */
typedef struct ksweep_function {
  size_t struct_size;
  const char* name;                    /* "sgemm" */
  const char* note;                    /* shown by `ksweep list`; may be NULL */
  const ksweep_option* const* options; /* only what differs from the standard space */
  /* Nonzero if the plugin makes this out of other calls of its library. A sweep then takes it only by name. */
  int32_t is_composed;
} ksweep_function;
#define KSWEEP_FUNCTION_SIZE KSWEEP_SIZE_THROUGH(ksweep_function, is_composed)

/* ---- Calls ---- */

typedef int32_t ksweep_type;
enum {
  KSWEEP_TYPE_F32 = 1,
  KSWEEP_TYPE_F64 = 2,
  KSWEEP_TYPE_C32 = 3, /* two F32: real, imaginary */
  KSWEEP_TYPE_C64 = 4,
  KSWEEP_TYPE_F16 = 5,
  KSWEEP_TYPE_BF16 = 6,
  KSWEEP_TYPE_I8 = 7,
  KSWEEP_TYPE_I32 = 8,
  KSWEEP_TYPE_I64 = 9
};

typedef int32_t ksweep_access;
enum { KSWEEP_READ = 1, KSWEEP_WRITE = 2, KSWEEP_READ_WRITE = 3 };

/* Which elements of an operand's array belong to it. The others must be neither read nor written. */
typedef int32_t ksweep_form;
enum {
  KSWEEP_FORM_WHOLE = 0,
  KSWEEP_FORM_SCALAR = 1, /* one number, whatever its rank */
  KSWEEP_FORM_UPPER = 2,  /* a triangle or trapezoid */
  KSWEEP_FORM_LOWER = 3,
  KSWEEP_FORM_STRICTLY_UPPER = 4,
  KSWEEP_FORM_STRICTLY_LOWER = 5,
  KSWEEP_FORM_PACKED = 6,     /* all, but they are a triangle's, line after line */
  KSWEEP_FORM_REARRANGED = 7, /* all, but the result has other extents or strides */
  KSWEEP_FORM_OTHER = 8       /* some, as in a band; the function's options say which */
};

/* The value of an option. Members that its kind does not use are zero. */
typedef struct ksweep_argument {
  size_t struct_size;
  const char* name;
  ksweep_option_kind kind;
  int64_t integer;
  double real;
  double imaginary;
  const char* text; /* a choice's word, or text */
  const int64_t* list;
  size_t list_length;
} ksweep_argument;
#define KSWEEP_ARGUMENT_SIZE KSWEEP_SIZE_THROUGH(ksweep_argument, list_length)

/* A buffer of the device-memory extension. The plugin defines this struct, or casts to it. */
typedef struct ksweep_buffer ksweep_buffer;

/* An input or output. It lies in a buffer of exactly `buffer_elements`, of which the first `offset` are not its own. */
typedef struct ksweep_operand {
  size_t struct_size;
  const char* name; /* "A", "x", "result" */
  ksweep_type type;
  ksweep_access access;
  /* In host memory: the pointer that BLAS takes, with `offset` applied. NULL if the operand is on the device. */
  void* data;
  /* On the device: the operand's buffer starts `buffer_byte_offset` bytes, a multiple of 4096, into this allocation.
   * NULL without the device-memory extension, and for results that BLAS returns by value. */
  ksweep_buffer* buffer;
  size_t buffer_byte_offset;
  int64_t buffer_elements;
  int64_t offset;
  /* Element (i, j, ...) is at data[origin + i * strides[0] + j * strides[1] + ...]. Strides are signed and count
   * elements. Banded and packed matrices are described as the arrays that store them. */
  int32_t rank;
  const int64_t* extents;
  const int64_t* strides;
  int64_t origin;
  /* A batch has `batch_count` members, otherwise 1; member b starts batch_offsets[b] elements after the first
   * pointer. They are evenly spaced in a strided batch, and in any order in a batch of pointers. They are all 0
   * for an input that the members share. Like the memory, the offsets of a batch are there only from `prepare` on. */
  int64_t batch_count;
  const int64_t* batch_offsets;
  const char* alias_of; /* the operand that occupies the same memory, or NULL */
  ksweep_form form;     /* since 1.2 */
} ksweep_operand;
#define KSWEEP_OPERAND_SIZE KSWEEP_SIZE_THROUGH(ksweep_operand, form)

/* One legal call of a function. */
typedef struct ksweep_call {
  size_t struct_size;
  const char* function;
  size_t function_index; /* its place in ksweep_backend.functions */
  /* Every option with its default filled in: the standard ones, then the plugin's own as it listed them. */
  const ksweep_argument* const* arguments;
  const ksweep_operand* const* operands; /* with no memory yet in `supports`, `workspace` and `estimate` */
  ksweep_type compute_type;              /* of scalars and sums */
  const ksweep_operand* workspace;       /* the bytes that `workspace` asked for, full of NaN; or NULL */
} ksweep_call;
#define KSWEEP_CALL_SIZE (offsetof(ksweep_call, workspace) + sizeof(void*))

/* Each returns NULL if the call has nothing of that name. */
static inline const ksweep_argument* ksweep_find_argument(const ksweep_call* call, const char* name) {
  const ksweep_argument* const* argument = call->arguments;
  while (*argument != NULL && strcmp((*argument)->name, name) != 0) ++argument;
  return *argument;
}

static inline const ksweep_operand* ksweep_find_operand(const ksweep_call* call, const char* name) {
  const ksweep_operand* const* operand = call->operands;
  while (*operand != NULL && strcmp((*operand)->name, name) != 0) ++operand;
  return *operand;
}

/* ---- Backends and plugins ---- */

/* An opened backend. For each case the host calls `supports`, `workspace`, `prepare`, then `run` and `wait` (repeatedly
 * when timing), stopping at the first status that is not KSWEEP_OK. Only `run` is required. */
typedef struct ksweep_backend {
  size_t struct_size;
  void* state;         /* passed back as the first argument of every call, in extensions too */
  const char* device;  /* "NVIDIA H100" */
  const char* library; /* name and version */
  const char* kernels; /* which of the library's code paths serves this device ("Haswell"); may be NULL */
  const ksweep_function* const* functions;

  /* Cheaply declines a case, with KSWEEP_UNSUPPORTED or KSWEEP_INVALID. After KSWEEP_OK, a refusal is a failure. */
  ksweep_status (*supports)(void* state, const ksweep_call* call, ksweep_error* error);
  ksweep_status (*workspace)(void* state, const ksweep_call* call, size_t* bytes, ksweep_error* error);
  /* Work that is not timed: compiling, planning, marshalling. It must leave the operands as they are. */
  ksweep_status (*prepare)(void* state, const ksweep_call* call, ksweep_error* error);
  /* Makes the call. It may return early if `wait` is given. */
  ksweep_status (*run)(void* state, const ksweep_call* call, ksweep_error* error);
  ksweep_status (*wait)(void* state, ksweep_error* error);
  /* The extension of this name, or NULL. */
  const void* (*extension)(void* state, const char* name);
  /* The last call. A worker that is killed never makes it. */
  void (*close)(void* state);
  /* Since 1.2. If the plugin computes with something other than its first choice, and the user did not ask for that:
   * what and why, as in "ksweep's own kernels, since hipBLAS is not installed". The verdict repeats it. Else NULL. */
  const char* fallback;
} ksweep_backend;
#define KSWEEP_BACKEND_SIZE KSWEEP_SIZE_THROUGH(ksweep_backend, fallback)

/* A key of `-b NAME:KEY=VALUE`. The host refuses keys that a plugin does not list; `label` and `env.*` are its own. */
typedef struct ksweep_setting {
  size_t struct_size;
  const char* key;
  const char* help;
} ksweep_setting;
#define KSWEEP_SETTING_SIZE KSWEEP_SIZE_THROUGH(ksweep_setting, help)

typedef struct ksweep_plugin {
  /* After a mismatch of major versions, only these two members may be read. */
  uint32_t abi_major;
  uint32_t abi_minor;
  size_t struct_size;
  const char* name;
  const char* description;
  const ksweep_setting* const* settings;
  /* Opens the device and fills `backend`, which arrives zeroed with at least 1024 bytes of room. values[i] is what
   * the user gave for settings[i], or NULL. */
  ksweep_status (*open)(const char* const* values, ksweep_backend* backend, ksweep_error* error);
} ksweep_plugin;
#define KSWEEP_PLUGIN_SIZE KSWEEP_SIZE_THROUGH(ksweep_plugin, open)
#define KSWEEP_BACKEND_ROOM 1024

/* Which of `count` devices, at least 1, to open if the user named none. With `--shard auto` the ranks on one machine
 * get different ones, through this variable. */
#define KSWEEP_LOCAL_RANK "KSWEEP_LOCAL_RANK"
static inline size_t ksweep_default_device(size_t count) {
  const char* rank = getenv(KSWEEP_LOCAL_RANK);
  return rank == NULL ? 0 : strtoul(rank, NULL, 10) % count;
}

/* The one exported symbol. It opens no device, and may be called more than once. */
__attribute__((visibility("default"))) const ksweep_plugin* ksweep_plugin_entry(void);

/* ---- Extensions ----
 * Each is a struct found by a name that ends in its revision. Others' names start with their own domain. */

/* Operands live on a device. The host moves them, and surrounds each with canaries. Every call blocks. */
#define KSWEEP_DEVICE_MEMORY "ksweep.device-memory/1"
typedef struct ksweep_device_memory {
  size_t struct_size;
  ksweep_status (*allocate)(void* state, size_t bytes, ksweep_buffer** buffer, ksweep_error* error);
  void (*release)(void* state, ksweep_buffer* buffer);
  /* Both copy the first `bytes` of the buffer. */
  ksweep_status (*upload)(void* state, ksweep_buffer* to, const void* from, size_t bytes, ksweep_error* error);
  ksweep_status (*download)(void* state, void* to, ksweep_buffer* from, size_t bytes, ksweep_error* error);
} ksweep_device_memory;
#define KSWEEP_DEVICE_MEMORY_SIZE KSWEEP_SIZE_THROUGH(ksweep_device_memory, download)

/* Since 1.2, beside the device-memory extension: an access outside an operand stops the call, and not only a write
 * that lands in its canaries. Buffers are then made for each case, have exactly the size that the host asks for, and
 * are given back through that extension's `release`. */
#define KSWEEP_DEVICE_GUARDS "ksweep.device-guards/1"
typedef int32_t ksweep_guarding;
enum {
  KSWEEP_GUARDING_NONE = 0,
  KSWEEP_GUARDING_MAPPED = 1, /* the plugin maps each buffer between guards, which are unmapped address space */
  KSWEEP_GUARDING_SHARED = 2, /* the device is the CPU, and works in place on the host's guarded memory */
  KSWEEP_GUARDING_EXACT = 3   /* a sanitizer watches the device, so each operand gets a plain buffer with no canaries */
};
typedef int32_t ksweep_side;
enum { KSWEEP_SIDE_START = 0, KSWEEP_SIDE_END = 1 };
/* How much of a guard may be accessed. Its near part is the first KSWEEP_NEAR_GUARD_BYTES or more. */
typedef int32_t ksweep_opening;
enum { KSWEEP_OPEN_NONE = 0, KSWEEP_OPEN_NEAR = 1, KSWEEP_OPEN_ALL = 2 };
#define KSWEEP_NEAR_GUARD_BYTES 2097152
typedef struct ksweep_device_guards {
  size_t struct_size;
  ksweep_guarding guarding;
  /* Called after `supports`; may be NULL. The start of the operand's buffer, before its `offset`, must be a multiple of
   * `bytes`, a power of two up to 4096. It arrives as 1. Elements are always aligned, and a workspace to 256 bytes. */
  ksweep_status (*alignment)(void* state, const ksweep_call* call, const ksweep_operand* operand, size_t* bytes,
                             ksweep_error* error);

  /* For KSWEEP_GUARDING_SHARED: a buffer that is this memory itself. The host then makes no copies. */
  ksweep_status (*share)(void* state, void* memory, size_t bytes, ksweep_buffer** buffer, ksweep_error* error);

  /* The rest is for KSWEEP_GUARDING_MAPPED. This side of the buffer touches its guard, at a multiple of 4096. The other
   * guard may be some way off. It is called for each operand of each case, so keep the mappings for reuse. */
  ksweep_status (*allocate)(void* state, size_t bytes, ksweep_side side, ksweep_buffer** buffer, ksweep_error* error);
  /* A device's fault has no address, so the host repeats the call while it closes one guard after another. When the
   * near part closes, `written` gets how many bytes outside the buffer its nearest changed byte lies, counting from 1.
   * It arrives as 0. The host closes every guard before `release`, unless the device was lost. */
  ksweep_status (*open_guard)(void* state, ksweep_buffer* buffer, ksweep_side side, ksweep_opening opening,
                              size_t* written, ksweep_error* error);
  /* Like `upload` and `download`, from `offset` bytes into the buffer. */
  ksweep_status (*upload_at)(void* state, ksweep_buffer* to, size_t offset, const void* from, size_t bytes,
                             ksweep_error* error);
  ksweep_status (*download_at)(void* state, void* to, ksweep_buffer* from, size_t offset, size_t bytes,
                               ksweep_error* error);
} ksweep_device_guards;
#define KSWEEP_DEVICE_GUARDS_SIZE KSWEEP_SIZE_THROUGH(ksweep_device_guards, download_at)

/* The device's own clock. The host calls `start`, `run` one or more times, `stop`, then `wait`. */
#define KSWEEP_DEVICE_TIMER "ksweep.device-timer/1"
typedef struct ksweep_device_timer {
  size_t struct_size;
  ksweep_status (*start)(void* state, ksweep_error* error);
  /* Blocks until the runs have ended, and gives the device's time since `start`. That is more than 0 if there was work
   * to do, and no more than has passed on the host. A simulator of a slower device offers KSWEEP_MODEL instead. */
  ksweep_status (*stop)(void* state, double* seconds, ksweep_error* error);
} ksweep_device_timer;
#define KSWEEP_DEVICE_TIMER_SIZE KSWEEP_SIZE_THROUGH(ksweep_device_timer, stop)

/* The backend is a model: its times are estimates, and are always marked `modelled`. */
#define KSWEEP_MODEL "ksweep.model/1"
typedef struct ksweep_model {
  size_t struct_size;
  const char* const* metrics; /* names that end in their unit, such as "row_open_ns"; NULL ends the array */
  /* Called after `supports`. metrics[i] arrives as NaN, which means that metric i does not apply to this call. */
  ksweep_status (*estimate)(void* state, const ksweep_call* call, double* seconds, double* metrics,
                            ksweep_error* error);
} ksweep_model;
#define KSWEEP_MODEL_SIZE KSWEEP_SIZE_THROUGH(ksweep_model, estimate)

/* The operands of the functions that the host does not know. It can then fill, guard, time and compare them across
 * backends, and reports them as `unchecked`. Such a function's arguments start with data, draw and guard. */
#define KSWEEP_OWN_OPERANDS "ksweep.own-operands/1"
typedef struct ksweep_own_operands {
  size_t struct_size;
  /* Called after `supports`. Of each operand, which is contiguous, the host reads name, type, access and
   * buffer_elements. `run` must write every element of a KSWEEP_WRITE operand. The array lives until the next call.
   * `operations` arrives as 0, which means unknown. */
  ksweep_status (*describe)(void* state, const ksweep_call* call, const ksweep_operand* const** operands,
                            double* operations, ksweep_error* error);
} ksweep_own_operands;
#define KSWEEP_OWN_OPERANDS_SIZE KSWEEP_SIZE_THROUGH(ksweep_own_operands, describe)

/* Since 1.2. Says which cases the plugin makes out of other calls, as when it runs a batch as a loop. Such a case is
 * marked wherever it is shown, and is never the reference for speed. A function with `is_composed` needs no answer. */
#define KSWEEP_COMPOSITION "ksweep.composition/1"
typedef struct ksweep_composition {
  size_t struct_size;
  /* Called after `supports`. `how` arrives as NULL, which means one call of the library's function of that name.
   * Otherwise it is a phrase, such as "a loop over cblas_sgemm", that lives until the next call. */
  ksweep_status (*describe)(void* state, const ksweep_call* call, const char** how, ksweep_error* error);
} ksweep_composition;
#define KSWEEP_COMPOSITION_SIZE KSWEEP_SIZE_THROUGH(ksweep_composition, describe)

/* Since 1.2. Tells the user how to get a function that the backend does not list. */
#define KSWEEP_MISSING_FUNCTIONS "ksweep.missing-functions/1"
typedef struct ksweep_missing_functions {
  size_t struct_size;
  /* A phrase that lives until `close`, such as "name a LAPACK with lapack=PATH", or NULL. */
  const char* (*advice)(void* state, const char* function);
} ksweep_missing_functions;
#define KSWEEP_MISSING_FUNCTIONS_SIZE KSWEEP_SIZE_THROUGH(ksweep_missing_functions, advice)

/* Behaviour that the library documents, which the host then does not hold against it. Unknown names are ignored. */
#define KSWEEP_TRAITS "ksweep.traits/1"
#define KSWEEP_TRAIT_ANY_TIE "any-tie"                       /* iamax and iamin may return any of equal elements */
#define KSWEEP_TRAIT_FLUSHES_SUBNORMALS "flushes-subnormals" /* in single precision or narrower */
#define KSWEEP_TRAIT_COMPILES_ON_FIRST_USE "compiles-on-first-use" /* so any call may take minutes */
/* Since 1.2. */
#define KSWEEP_TRAIT_FLUSHES_16_BIT_SUBNORMALS "flushes-16-bit-subnormals" /* in half precision and bfloat16 only */
/* Products of subnormal 16-bit factors lose their low bits, as in a GPU's matrix units. */
#define KSWEEP_TRAIT_CUTS_SUBNORMAL_PRODUCTS "cuts-subnormal-products"
#define KSWEEP_TRAIT_UNSCALED_NRM2 "unscaled-nrm2" /* it sums the squares as they are, which may overflow */
#define KSWEEP_TRAIT_NRM2_NEEDS_POSITIVE_INCREMENT "nrm2-needs-positive-increment" /* and is otherwise 0 */
/* A Hermitian matrix that is updated must have zeros in the imaginary parts of its diagonal. */
#define KSWEEP_TRAIT_READS_IMAGINARY_DIAGONAL "reads-imaginary-diagonal"
#define KSWEEP_TRAIT_GELS_ASSUMES_FULL_RANK "gels-assumes-full-rank" /* so its info names no zero pivot */
/* A promise: the plugin may be opened several times in one process, and each of those backends called from a thread of
 * its own while the others are. Without it, --callers runs no case. */
#define KSWEEP_TRAIT_CONCURRENT_CALLERS "concurrent-callers"
typedef struct ksweep_traits {
  size_t struct_size;
  const char* const* names; /* NULL ends the array */
} ksweep_traits;
#define KSWEEP_TRAITS_SIZE (offsetof(ksweep_traits, names) + sizeof(void*))

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif

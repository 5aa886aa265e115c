/* Since 1.2: a plugin that runs scripts, inside the user's own interpreter.
 *
 * Many interpreters cannot be embedded, since they come without a shared library. So the interpreter is the worker's
 * process, and loads the worker as a library. The plugin exports `ksweep_interpreter_entry` beside its usual entry
 * point. It must also load in an ordinary process, so its references to the interpreter's symbols must be weak.
 *
 * The host adds two words to the plugin's command: the path of the worker's library, and the name of a function in it.
 * The command must load that library, and call that function, which never returns:
 *
 *   void function(int (*fork)(void));
 *
 * `fork` is the interpreter's own way to fork. The host starts one such process and forks each worker from it, so
 * whatever the command has loaded by then costs no time when a worker is replaced. It must not have opened a device.
 */
#ifndef KSWEEP_INTERPRETER_H
#define KSWEEP_INTERPRETER_H

/* NOLINTBEGIN(modernize-*): this header is C99. */
#include "family.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ksweep_interpreter {
  /* After a mismatch of major versions, only these two members may be read. */
  uint32_t abi_major;
  uint32_t abi_minor;
  size_t struct_size;
  const char* script_setting; /* the key of the setting that names the script: "module" */
  const char* script_ending;  /* ".py"; --family hands such a file to this plugin */
  /* Called in an ordinary worker, if the script is set. `values` is as for `open`. NULL ends the command's words, which
   * live until the next call. A failure is bad usage. */
  ksweep_status (*command)(const char* const* values, const char* const** words, ksweep_error* error);
  /* Called inside the interpreter, and maybe more than once. Gives the family that a script defines, which may have no
   * functions. It lives as long as the process. May be NULL. */
  ksweep_status (*family)(const char* script, const ksweep_family** family, ksweep_error* error);
} ksweep_interpreter;
#define KSWEEP_INTERPRETER_SIZE KSWEEP_SIZE_THROUGH(ksweep_interpreter, family)

__attribute__((visibility("default"))) const ksweep_interpreter* ksweep_interpreter_entry(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif

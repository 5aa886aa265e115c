# The host's side of plugins that run scripts; see interpreter.h and tailoring.h in sdk/ksweep.
ksweep_add_part(interpreters OPTIMISE_LESS USES forking EXCLUDE "/worker_library\\.cpp$")

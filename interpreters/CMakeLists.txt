# Runs workers inside an interpreter, for plugins of scripts; see sdk/ksweep/interpreter.h.
ksweep_add_part(interpreters USES supervisor EXCLUDE "/worker_library\\.cpp$")

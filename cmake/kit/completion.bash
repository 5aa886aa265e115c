# The program knows its own commands, flags, backends and functions.
complete -o default -C 'ksweep complete' ksweep

# The program knows its own commands, flags, backends and functions. A setting's key gets no space after it.
_ksweep() {
  mapfile -t COMPREPLY < <(COMP_LINE=$COMP_LINE COMP_POINT=$COMP_POINT ksweep complete "$@" 2>/dev/null)
  if [[ ${COMPREPLY[0]-} == *[=.] ]]; then compopt -o nospace; fi
}
complete -o default -F _ksweep ksweep

#!/usr/bin/env bash
# Builds ksweep in the active conda environment, which environment.yml describes, and installs it there. It needs no
# root. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."
: "${CONDA_PREFIX:?activate an environment made from environment.yml first}"

# The headers in /usr belong to another glibc than the compiler's.
cmake --preset default -B build-conda --log-level=NOTICE -DCMAKE_PREFIX_PATH="$CONDA_PREFIX" -DCMAKE_IGNORE_PREFIX_PATH="/usr;/" "$@"
cmake --build build-conda --parallel "${KSWEEP_BUILD_JOBS:-$(nproc)}"
cmake --install build-conda --prefix "$CONDA_PREFIX" >/dev/null
echo "ksweep is installed in $CONDA_PREFIX. Next: ksweep run ktest"

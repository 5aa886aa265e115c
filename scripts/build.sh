#!/usr/bin/env bash
# Builds build/bin/ksweep and its plugins. Arguments go to CMake, as in -DKSWEEP_BUILD_TESTS=ON.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake --preset default --log-level=NOTICE "$@"
cmake --build build --parallel "${KSWEEP_BUILD_JOBS:-$(nproc)}"

#!/usr/bin/env bash
# Builds build/bin/ksweep, its plugins and its tests. Arguments go to CMake, as in -DKSWEEP_BUILD_TESTS=OFF.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake --preset default --log-level=NOTICE "$@"
cmake --build build --parallel "${KSWEEP_BUILD_JOBS:-$(nproc)}"

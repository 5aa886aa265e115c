#!/usr/bin/env bash
# Installs what is missing, builds everything, and runs the tests. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install.sh build plugins test
scripts/build.sh -DKSWEEP_BUILD_TESTS=ON "$@"
scripts/run-tests.sh build
